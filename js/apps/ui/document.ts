// Wraps a bundled page in one HTML document, under a policy that lets only that bundle run.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";

const ICON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect width='16' height='16' rx='4' fill='#3556c8'/><path d='M4 8.5l3 3 5-7' fill='none' stroke='#fff' stroke-width='2'/></svg>";

export interface Page {
  /** The folder under js/apps that holds the page. */
  name: string;
  /** Trusted HTML. */
  title: string;
  /** Sources to add to the Content Security Policy, by directive. */
  allow?: Record<string, string>;
}

export interface PageDocument {
  /** A whole document. It has no closing tags, so that data can be appended. */
  html: string;
  /** The policy in the document, for a server to send as a header too. */
  policy: string;
}

export function pageDocument({ name, title, allow = {} }: Page): PageDocument {
  const read = (extension: string): string =>
    brotliDecompressSync(readFileSync(new URL(`../pages/${name}.${extension}.br`, import.meta.url)))
      .toString()
      // A browser hashes the text after this same change.
      .replace(/\r\n?/g, "\n");
  const script = read("js").replace(/<(?=!--|\/script)/gi, "\\x3c");
  const style = read("css");
  const hash = (text: string): string =>
    `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

  const sources: Record<string, string> = {
    "script-src": hash(script),
    "style-src": hash(style),
    "img-src": "data:",
  };
  for (const [directive, more] of Object.entries(allow)) {
    sources[directive] = `${sources[directive] ?? ""} ${more}`.trim();
  }
  const closed = { "default-src": "'none'", "base-uri": "'none'", "form-action": "'none'" };
  const policy = Object.entries({ ...closed, ...sources })
    .map((entry) => entry.join(" "))
    .join("; ");

  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${title}</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
<script type="module">${script}</script>
<div id="app"></div>
<noscript>This page needs JavaScript.</noscript>
`;
  return { html, policy };
}
