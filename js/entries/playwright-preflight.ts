// `adjudge/playwright/preflight`

export interface PreflightCheckConfig {
  apiKey: string;
  projectSlug: string;
  /** Default: `https://llmassert.com`. */
  dashboardUrl?: string;
  /** In milliseconds. Default: 5,000. */
  timeout?: number;
}

/**
 * Throws unless the dashboard accepts the key and project and has quota left. In `globalSetup`,
 * it stops a run before any judge is paid.
 */
export async function preflightCheck(config: PreflightCheckConfig): Promise<void> {
  // Every worker imports this file, and none of them needs the reporters' wasm.
  const { requirePreflight } = await import("../uploads/dashboard.js");
  await requirePreflight({ ...config, preflightTimeout: config.timeout });
}
