/** worker.ts and all that it imports, as one script. The bundler supplies it. */
export const source: string;
