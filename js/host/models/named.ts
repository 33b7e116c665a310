// The model that the user named in `embeddingModel`.
import { platform } from "#platform";
import { AdjudgeError } from "../error.js";
import { type Entry, FILE_NAMES, namedEmbeddings, type Repository } from "./catalog.js";
import { checksum } from "./store.js";

/** A model with no checksum of ours is never downloaded, so it must be in the user's own folder. */
export async function findNamed(name: string, modelsDir?: string): Promise<Entry> {
  const known = namedEmbeddings.find(({ repository }) => repository.name === name);
  if (known) return known;
  const isLocal = /^\w[\w.-]*\/\w[\w.-]*$/.test(name) && modelsDir && !/^https?:/i.test(modelsDir);
  const folder = isLocal ? platform.folder(modelsDir) : undefined;
  const files = {} as Repository["files"];
  for (const file of FILE_NAMES) {
    const size = await folder?.size(`${name}/${file}`);
    if (!folder || size === undefined) {
      const names = namedEmbeddings.map(({ repository }) => repository.name).join(" or ");
      throw new AdjudgeError(
        "model_unavailable",
        `\`embeddingModel\` is ${name}, but \`modelsDir\` has no ${name}/${file}. ` +
          `Put the model's files there, or name ${names}, which can be downloaded.`,
      );
    }
    files[file] = { size, sha256: await checksum(folder, `${name}/${file}`) };
  }
  return { repository: { name, revision: "main", files }, window: 256 };
}
