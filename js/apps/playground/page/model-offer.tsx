// A model's size before it is fetched, and its progress after.
import type { VNode } from "preact";
import type { ModelProgress } from "../../../host/wasm/core.js";
import { megabytes } from "../../../host/models/catalog.js";
import { counted } from "../../ui/format.js";
import { MarkedText } from "../../ui/marked-text.js";
import type { Model } from "./models.js";

interface ModelOfferProps {
  models: Model[];
  /** Whether rules gave a verdict without them. */
  partial: boolean;
  failure?: string;
  onAccept: () => void;
}

function describe({ name, url, local, bytes }: Model): string {
  const host = url ? new URL(url, location.href).host : "huggingface.co";
  return `${name}: ${megabytes(bytes)}, ${local ? "already on this machine" : `from ${host}`}`;
}

export function ModelOffer({ models, partial, failure, onAccept }: ModelOfferProps): VNode {
  const bytes = models.reduce((sum, model) => sum + model.bytes, 0);
  const need = partial
    ? "Rules found these. A model can find more"
    : `This check needs ${counted(models.length, "model")}`;
  return (
    <div class={`offer ${partial ? "" : "alone"} ${failure ? "fail" : ""}`}>
      <div>
        <strong>{failure ? "The model could not be loaded" : need}</strong>
        {failure ? (
          <MarkedText text={failure} />
        ) : (
          <p>Models run in this tab, and the browser keeps them for next time.</p>
        )}
        {models.map((model) => (
          <p class="muted small">{describe(model)}</p>
        ))}
      </div>
      <button type="button" class="primary" onClick={onAccept}>
        {models.every(({ local }) => local) ? "Load" : "Download"} {megabytes(bytes)}
      </button>
    </div>
  );
}

export function Progress({ progress }: { progress: ModelProgress }): VNode {
  const { model, stage, loadedBytes, totalBytes } = progress;
  return (
    <div class="offer loading">
      <strong>{`${stage === "preparing" ? "Preparing" : "Fetching"} ${model}`}</strong>
      <span class="muted small">
        {megabytes(loadedBytes)} of {megabytes(totalBytes)}
      </span>
      <progress aria-label={model} max={totalBytes} value={loadedBytes} />
    </div>
  );
}
