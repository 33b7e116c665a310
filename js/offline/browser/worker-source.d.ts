/** worker.ts and all that it imports, as one script. scripts/bundle.mjs writes it. */
export const source: string;
