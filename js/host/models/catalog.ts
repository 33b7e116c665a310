// Which model serves each role, and the exact bytes that it must have.
import type { Role } from "../wasm/core.js";

export const FILE_NAMES = ["config.json", "tokenizer.json", "model.safetensors"] as const;
export type FileName = (typeof FILE_NAMES)[number];

export interface Repository {
  /** `owner/name` on Hugging Face. */
  name: string;
  /** The commit that has these files. The hub names it in the header `x-repo-commit`. */
  revision: string;
  files: Record<FileName, { size: number; sha256: string }>;
}

export interface Entry {
  repository: Repository;
  /** The most tokens in one pass, for a model trained on fewer than it has room for. */
  window?: number;
  /** Stops after this many layers. Roles that share a repository share its memory. */
  layers?: number;
  /** Most suites never need it, so `adjudge models pull` leaves it out unless it is named. */
  onlyIfNamed?: boolean;
}

const miniLm: Repository = {
  name: "sentence-transformers/all-MiniLM-L6-v2",
  revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
  files: {
    "config.json": {
      size: 612,
      sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    "tokenizer.json": {
      size: 466_247,
      sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    "model.safetensors": {
      size: 90_868_376,
      sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
  },
};

const deberta: Repository = {
  name: "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
  revision: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
  files: {
    "config.json": {
      size: 1_016,
      sha256: "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f",
    },
    "tokenizer.json": {
      size: 8_656_646,
      sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    },
    "model.safetensors": {
      size: 368_871_908,
      sha256: "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
    },
  },
};

const distilbertNer: Repository = {
  name: "dslim/distilbert-NER",
  revision: "dfa2838a127384aabb82ed7719e16dab84c42a2a",
  files: {
    "config.json": {
      size: 926,
      sha256: "50c882556c3e52ce6112a5685c260030118f7a278261f4f3f0020dd9cf533957",
    },
    "tokenizer.json": {
      size: 669_021,
      sha256: "cb26b43c98e8266ae3e99c2a583cf8315d73b33a17e6b20b4df7ff1f22392d34",
    },
    "model.safetensors": {
      size: 260_803_668,
      sha256: "235ecd699f650ca36513b122d11ce5a80339be1388f06c33c2278368b99914e1",
    },
  },
};

const multilingualDeberta: Repository = {
  name: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
  revision: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
  files: {
    "config.json": {
      size: 1_093,
      sha256: "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
    },
    "tokenizer.json": {
      size: 16_316_151,
      sha256: "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
    },
    "model.safetensors": {
      size: 557_652_046,
      sha256: "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    },
  },
};

const msMarco: Repository = {
  name: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  files: {
    "config.json": {
      size: 794,
      sha256: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
    },
    "tokenizer.json": {
      size: 711_396,
      sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    },
    "model.safetensors": {
      size: 90_870_598,
      sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    },
  },
};

const entries: Record<Role, Entry> = {
  embedding: { repository: miniLm, window: 256 },
  entailment: { repository: deberta },
  multilingual: { repository: multilingualDeberta, onlyIfNamed: true },
  // Trained on single sentences, it starts to miss names in longer windows.
  names: { repository: distilbertNer, window: 128 },
  // Later layers know more of a sentence's subject and less of its manner. A change here needs
  // `npm run fit` run again.
  register: { repository: miniLm, window: 256, layers: 4 },
  relevance: { repository: msMarco },
  tone: { repository: deberta },
};

const multilingualMiniLm: Repository = {
  name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
  files: {
    "config.json": {
      size: 645,
      sha256: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
    },
    "tokenizer.json": {
      size: 9_081_518,
      sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    "model.safetensors": {
      size: 470_641_600,
      sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
  },
};

/** What `embeddingModel` may name and have downloaded. */
export const namedEmbeddings: Entry[] = [
  { repository: multilingualMiniLm, window: 128 },
  entries.embedding,
];

/** Earlier versions downloaded these. `adjudge models pull` removes them from the cache. */
export const retired = [
  "cross-encoder/nli-deberta-v3-xsmall",
  "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33",
];

export const catalog = new Map(Object.entries(entries));

export function downloadSize(repository: Repository): number {
  return FILE_NAMES.reduce((sum, file) => sum + repository.files[file].size, 0);
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}
