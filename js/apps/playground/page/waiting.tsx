// What stands in a verdict's place while it takes long.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Judge } from "./judges.js";

export function Waiting({ judge }: { judge: Judge }): VNode {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const start = performance.now();
    const tick = (): void => setSeconds(Math.round((performance.now() - start) / 1000));
    const timer = setInterval(tick, 1000);
    return () => clearInterval(timer);
  }, []);
  const label = judge.kind === "offline" ? "Checking in this tab" : "Waiting for the judge";
  return (
    <div class="offer loading waiting">
      <strong>{label}</strong>
      <span class="muted small">{seconds} s</span>
      <progress aria-label={label} />
    </div>
  );
}
