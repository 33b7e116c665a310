import type { Inference, Inferred } from "#wasm/core";

export function infer(request: Inference, settings: { modelsDir?: string }): Promise<Inferred> {
  return Promise.reject(new Error(`No ${request.role} model in ${settings.modelsDir}.`));
}
