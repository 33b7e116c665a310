import { check, configure } from "adjudge";

const form = document.querySelector("form");
const { output, expected, wording, meaning } = form.elements;

configure({
  // Unset, the model comes from huggingface.co.
  modelsDir: import.meta.env.VITE_MODELS_URL,
  onProgress({ loadedBytes, totalBytes }) {
    document.querySelector("progress").value = loadedBytes / totalBytes;
  },
});

const describe = ({ outcome, score }) => `${outcome} (${score.toFixed(2)})`;

function compareWording() {
  wording.value = describe(check(output.value).toBeRelativeCloseTo(expected.value));
}

compareWording();
form.addEventListener("input", compareWording);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  meaning.value = await check(output.value)
    .toBeSemanticCloseTo(expected.value)
    .then(describe, (error) => error.message);
});
