// The playground as one document. The wasm modules join it here, from the package's only copy.
import { base64 as core } from "#wasm/core-bytes";
import { base64 as judge } from "#wasm/judge-bytes";
import { base64 as inference } from "#wasm/inference-bytes";
import { base64 as schema } from "#wasm/schema-bytes";
import { catalog } from "../../host/models/catalog.js";
import { findPreparedName } from "../../host/models/prepared.js";
import { pageDocument, type PageDocument } from "../ui/document.js";
import type { ModelSource, ModelSources } from "./sources.js";

export const TITLE = "adjudge playground";

export const repositories = [...new Set([...catalog.values()].map((entry) => entry.repository))];

const ALLOW = {
  "script-src": "'wasm-unsafe-eval'",
  "worker-src": "blob:",
  // The visitor chooses the judge, and the hub redirects to other hosts.
  "connect-src": "http: https:",
};

type Locate = (prepared: string) => Promise<Omit<ModelSource, "prepared">>;

export async function playgroundDocument(locate: Locate): Promise<PageDocument> {
  const sources: ModelSources = {};
  for (const repository of repositories) {
    const prepared = await findPreparedName(repository);
    sources[repository.name] = { prepared, ...(await locate(prepared)) };
  }
  const data = {
    "model-sources": JSON.stringify(sources).replaceAll("<", "\\u003c"),
    "core-bytes": core,
    "judge-bytes": judge,
    "inference-bytes": inference,
    "schema-bytes": schema,
  };
  const blocks = Object.entries(data).map(
    ([id, text]) => `<script type="text/plain" id="${id}">${text}</script>\n`,
  );
  const { html, policy } = pageDocument({ name: "playground", title: TITLE, allow: ALLOW });
  return { html: html + blocks.join(""), policy };
}
