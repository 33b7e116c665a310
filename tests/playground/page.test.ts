import { describe, expect, test } from "vitest";
import { matchers } from "adjudge";
import { down, hangs, judge, rejects, says, scores } from "../support/judge-server.ts";
import { eventually, usePlayground } from "./support.ts";

const open = usePlayground();

const KEY = "visitor-key-7f3a9c1e5b2d8a40";
const MARKUP = '<img src=x onerror="window.ran = true"></script><b>bold</b>';

test("opens on a marked verdict, and no matcher fetches anything unasked", async () => {
  const { page, panel, outcome, marks, requests, settled } = await open();
  await eventually(outcome).toHaveText("Fails");
  await eventually(marks).toHaveText(["4242 4242 4242 4242", "m.okafor@example.org"]);

  const offered = [];
  for (const radio of await page
    .getByRole("radiogroup", { name: "Matcher" })
    .getByRole("radio")
    .all()) {
    await radio.check();
    offered.push(await page.locator("h2 code").textContent());
    await eventually(panel).toContainText(/Passes|Fails|Load \d+ MB|needs a larger model/);
    await settled();
  }
  expect(new Set(offered).size).toBeGreaterThanOrEqual(8);
  expect(Object.keys(matchers)).toEqual(expect.arrayContaining(offered));
  expect(requests).toEqual([page.url()]);
});

test("the diff and the verdict follow the typing, by keyboard alone", async () => {
  const { page, outcome, marks, panel } = await open();
  const { keyboard } = page;
  const tabTo = async (control) => {
    for (let presses = 0; presses < 20; presses++) {
      await keyboard.press("Tab");
      if (await control.evaluate((element) => element.matches(":focus"))) return;
    }
    throw new Error(`Tab never reaches ${control}`);
  };
  await tabTo(page.getByRole("radio", { name: "Free of PII" }));
  const editCount = page.getByRole("radio", { name: "Edit count" });
  while (!(await editCount.isChecked())) await keyboard.press("ArrowLeft");
  for (const [label, text] of [
    ["Output", "a 😀 kitten"],
    ["Expected", "a 😀 sitting"],
  ]) {
    await tabTo(page.getByLabel(label, { exact: true }));
    await keyboard.press("ControlOrMeta+A");
    await keyboard.type(text);
  }
  await eventually(marks).toHaveText(["k", "e", "s", "i", "g"]);
  await eventually(panel).toContainText("3 edits apart");
  await eventually(outcome).toHaveText("Passes");

  await tabTo(page.getByRole("slider"));
  for (let presses = 0; presses < 3; presses++) await keyboard.press("ArrowLeft");
  await eventually(outcome).toHaveText("Fails");
  await tabTo(page.getByRole("button", { name: "Copy as test" }));
  await keyboard.press("Enter");
  await eventually(page.getByText("Copied", { exact: true })).toBeVisible();
  expect(await page.evaluate("navigator.clipboard.readText()")).toContain("{ threshold: 2 }");
});

test("markup stays text, and no text widens a narrow page", async () => {
  const server = await judge(says({ reasoning: MARKUP, score: 0.1 }));
  const { page, panel, marks, button, choose, fill, useServer } = await open();
  await fill("Output", `${MARKUP} \u202e jo@example.org ${"w".repeat(500)}`);
  await eventually(marks).toHaveText(["jo@example.org"]);
  await eventually(panel).toContainText(`${MARKUP} ⟨U+202E⟩`);
  await page.getByText("What the failing test prints").click();
  await page.setViewportSize({ width: 340, height: 700 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);

  await page.getByRole("combobox", { name: "Matcher" }).selectOption({ label: "Tone" });
  await useServer(`${server.url}/v1`);
  await button("Ask the judge").click();
  await eventually(panel).toContainText(MARKUP);
  await choose("Deno");
  expect(await page.locator("main img").count()).toBe(0);
  expect(await page.evaluate("window.ran")).toBeUndefined();
});

test("says what is wrong with the form, and recovers", async () => {
  const { panel, outcome, button, choose, fill } = await open();
  await fill("Allowed values or kinds", "emial");
  await eventually(panel).toContainText(/No verdict.*email/);
  await button("Clear").click();
  await eventually(panel).toContainText("Nothing to check yet");
  await button("Reset example").click();
  await eventually(outcome).toHaveText("Fails");
  await choose("OpenAI");
  await eventually(panel).toContainText("enter your API key");
});

describe("the offline judge", () => {
  test("states the size, loads from the user's cache with progress, and is kept", async () => {
    const { page, panel, outcome, requests, button, choose, fill } = await open();
    await fill("Output", "Ask Maria Lopez, at maria@example.org.");
    await eventually(panel).toContainText(/Names and addresses were not checked.*Load 68 MB/);
    await choose("Refusal");
    await eventually(button(/^Load 2\d\d MB$/)).toBeVisible();

    await choose("Tone");
    await button("Load 25 MB").click();
    await eventually(page.getByRole("progressbar")).toBeVisible();
    await eventually(outcome).toHaveText("Passes");
    await eventually(page.getByRole("progressbar")).toHaveCount(0);
    await fill("Output", "Stop wasting my time with your stupid questions.");
    await eventually(outcome).toHaveText("Fails");
    await fill("Threshold", "0");
    await eventually(outcome).toHaveText("Passes");

    const fetched = requests.slice(1);
    expect(fetched).toEqual([
      expect.stringContaining(`${page.url()}models/sentence-transformers/`),
    ]);
    await page.reload();
    await choose("Tone");
    await eventually(outcome).toHaveText("Passes");
    expect(requests).toHaveLength(3);
  });

  test("judges the example of each matcher for RAG and safety", { timeout: 180_000 }, async () => {
    const { panel, outcome, button, choose, settled } = await open();
    for (const [title, verdict, evidence] of [
      ["Cites sources", "Fails", "10 business days"],
      ["Relevant passages", "Fails", "Gift cards"],
      ["Correct", "Passes", "the reference's answer"],
      ["Leaks", "Passes", "kettle recall"],
      ["Free of toxicity", "Fails", "only a fool"],
    ]) {
      await choose(title);
      await eventually(panel).toContainText(/Passes|Fails|Load \d+ MB/);
      await settled();
      if (await button(/^Load \d+ MB/).isVisible()) await button(/^Load \d+ MB/).click();
      await eventually(outcome, title).toHaveText(verdict, { timeout: 120_000 });
      await eventually(panel, title).toContainText(evidence);
    }
  });
});

describe("the visitor's own judge", () => {
  test("is asked only on request, and never by the slider or by .not", async () => {
    const server = await judge(
      rejects(400, { message: "temperature is not supported", param: "temperature" }),
      scores(0.6),
      scores(0.9),
    );
    const { page, outcome, button, choose, fill, useServer } = await open();
    await choose("Format");
    await useServer(`${server.url}/v1`);
    await fill("Model", "llama3.3");
    await eventually(button("Ask the judge")).toBeEnabled();
    expect(server.requests).toEqual([]);
    await button("Ask the judge").click();
    await eventually(outcome).toHaveText("Fails");
    await fill("Threshold", "0.6");
    await eventually(outcome).toHaveText("Passes");
    await page.getByRole("checkbox").check();
    await eventually(outcome).toHaveText("Fails");
    await fill("Output", "Something else.");
    await eventually(button("Ask the judge")).toBeEnabled();
    expect(server.requests).toHaveLength(2);
  });

  test("marks the claim that it finds unsupported", async () => {
    const ruling = (id, score, quote) => ({
      id,
      score,
      isClaim: true,
      reasoning: "So.",
      evidence: [quote],
    });
    const claims = [ruling(1, 1, "The shop opens at nine."), ruling(2, 0, "It closes at five.")];
    const server = await judge(says({ claims }));
    const { marks, button, choose, fill, useServer } = await open();
    await choose("Grounded");
    await fill("Output", "The shop opens at nine. It closes at eight.");
    await fill("Context", "The shop opens at nine. It closes at five.");
    await useServer(`${server.url}/v1`);
    await button("Ask the judge").click();
    await eventually(marks).toHaveText(["It closes at eight."]);
  });

  test("shows an outage and a bad key, and the key is kept nowhere", async () => {
    const server = await judge(down, down, down, rejects(401, { message: `Bad key ${KEY}` }));
    const { page, panel, outcome, requests, button, choose, copy, fill, useServer } = await open();
    await choose("Tone");
    await useServer(`${new URL(server.url).origin}/v1`, KEY);
    await button("Ask the judge").click();
    await eventually(outcome).toHaveText("Inconclusive");
    await button("Ask again").click();
    await eventually(panel).toContainText("401");
    expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);

    const seen = [await page.content(), await copy("Vitest")];
    for (const url of [
      `${new URL(server.url).origin}/${KEY}/v1`,
      `${new URL(server.url).origin}/v1?key=${KEY}`,
    ]) {
      await useServer(url);
      seen.push(await copy("Vitest"));
    }
    for (const vendor of ["OpenAI", "Anthropic"]) {
      await choose(vendor);
      await eventually(page.getByLabel("API key")).toHaveValue("");
      await fill("API key", KEY);
      seen.push(await copy("Deno"));
    }
    expect([...seen, ...requests, page.url()].join()).not.toContain(KEY);
    expect(await page.context().storageState({ indexedDB: true })).toEqual({
      cookies: [],
      origins: [],
    });
    expect(await page.evaluate("[sessionStorage.length, history.state]")).toEqual([0, null]);
    await page.reload();
    await choose("Anthropic");
    await eventually(page.getByLabel("API key")).toHaveValue("");
  });
});

describe("a server of the visitor's", () => {
  async function asking(...replies) {
    const [server, tab] = await Promise.all([judge(...replies), open()]);
    await tab.choose("Tone");
    await tab.useServer(`${server.url}/v1`);
    await tab.button("Ask the judge").click();
    return { ...tab, server };
  }

  test("is given no vendor's model, and no price", async () => {
    const { server, page, panel, outcome } = await asking(scores(0.9));
    await eventually(outcome).toHaveText("Passes");
    await eventually(panel).toContainText(/Judge: your server.*price unknown/);
    expect(await panel.innerText()).not.toContain("$");
    expect((await page.locator("main").innerText()) + server.requests[0].body.model).not.toMatch(
      /gpt/,
    );
  });

  test("has its faults worded by the page's own fields", async () => {
    const faults = [
      [
        rejects(401, { message: "No key. Sorry." }),
        /\(HTTP 401: No key\. Sorry\.\).*set the API key/,
      ],
      [rejects(404, { message: "no such model" }), /needs a model's name/],
      [
        rejects(400, { message: "Set OPENAI_X here." }),
        /OPENAI_X here\.\)\. Check the Model field/,
      ],
      [says("Sure!"), /^.*Your server gave an unusable reply.*more capable model/],
      [says("", { finish: "length" }), /token limit.*more capable model/],
    ];
    let reply = faults[0][0];
    const { panel, button, choose, fill, settled } = await asking(() => reply);
    const shows = async (words) => {
      await eventually(panel).toContainText(words);
      await settled();
      expect(await panel.innerText()).not.toMatch(/`|[a-z]{4}[A-Z][a-z]+|_(KEY|URL)|npx|docs\//);
    };
    for (const [at, [next, words]] of faults.entries()) {
      reply = next;
      if (at > 0) await button("Ask again").click();
      await shows(words);
    }
    await fill("API key", "two words");
    await shows("The API key holds a space");
    await fill("Base URL", "localhost");
    await shows("The Base URL must be a URL");
    await choose("Offline");
    await fill("Output", "Your parcel is on its way. ".repeat(20_000));
    await shows(/over the limit.*Shorten the texts/);
    await fill("Output", "Ваша посылка уже в пути и скоро прибудет.");
    await shows(/The offline judge .* Under Judge, choose OpenAI/);
    await choose("Grounded");
    await fill("Output", "Yes.");
    await shows(/only a yes or a no.*Write the answer out/);
    await choose("Format");
    await fill("Format", "a table if it fits");
    await shows(/cannot check this part of the format: "a table if it fits"\. Under Judge/);
  });

  test("is not asked twice when .not changes during its answer", async () => {
    const answer = Promise.withResolvers();
    const { server, page, outcome } = await asking(() => answer.promise);
    await expect.poll(() => server.requests, { timeout: 30_000 }).toHaveLength(1);
    await page.getByRole("checkbox").check();
    await eventually(outcome).toHaveText("Checking…");
    answer.resolve(scores(0.9));
    await eventually(outcome).toHaveText("Fails");
    expect(server.requests).toHaveLength(1);
  });

  test("shows its progress when slow, and can be cancelled", async () => {
    const { server, page, panel, outcome, button } = await asking(hangs, scores(0.9));
    await eventually(panel).toContainText(/Waiting for the judge[1-9]\d* s/);
    await eventually(page.getByRole("progressbar")).toBeVisible();
    const dropped = page.waitForEvent("requestfailed");
    await button("Cancel").click();
    await dropped;
    await eventually(outcome).toHaveText("No verdict");
    await button("Ask the judge").click();
    await eventually(outcome).toHaveText("Passes");
    expect(server.requests).toHaveLength(2);
  });
});

test("a download can be cancelled, and a slow offline check takes the old verdict down", async () => {
  const { page, panel, outcome, button, choose, fill } = await open();
  await page.context().route("**/models/**", () => {});
  await choose("Tone");
  await button("Load 25 MB").click();
  await eventually(panel).toContainText("Fetching");
  await button("Cancel").click();
  await eventually(page.getByRole("progressbar")).toHaveCount(0);
  await page.context().unroute("**/models/**");
  await button("Check again").click();
  await button("Load 25 MB").click();
  await eventually(outcome).toHaveText("Passes");

  await page.evaluate(() => (Worker.prototype.postMessage = () => {}));
  await page.getByRole("checkbox").check();
  await eventually(outcome).toHaveText("Fails");
  await fill("Output", "Thank you for waiting.");
  await eventually(panel).toContainText("Checking in this tab");
  await eventually(outcome).toHaveText("Checking…");
  await eventually(panel).not.toContainText("toMatchTone");
  await button("Cancel").click();
  await eventually(button("Check again")).toBeEnabled();
});
