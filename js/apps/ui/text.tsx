// Untrusted text. Preact keeps markup inert; this shows the characters that hide or reorder text.
import type { VNode } from "preact";

// Joiners and variation selectors stay, since emoji and many scripts need them.
const HIDDEN =
  /([^\P{Cc}\t\n\r]|[\u200b\u202a-\u202e\u2066-\u2069]|(?<!\u{1f3f4}[\u{e0020}-\u{e007e}]{0,6})[\u{e0000}-\u{e007f}])/gu;

/** Past this many, the escapes are plain text, so that no input makes a huge page. */
const MAX_STYLED = 200;

function escape(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** For places that take only a string: attributes, options, the title. */
export function visible(text: string): string {
  return text.replace(HIDDEN, escape);
}

/** A part of a longer text, which flows with its neighbours. */
export function Span({ children }: { children: string }): VNode {
  const pieces = children.split(HIDDEN);
  if (pieces.length > 2 * MAX_STYLED) return <>{visible(children)}</>;
  const show = (piece: string, index: number): VNode | string =>
    index % 2 ? <span class="escape">{escape(piece)}</span> : piece;
  return <>{pieces.map(show)}</>;
}

/** A whole text, whose direction cannot affect what stands beside it. */
export function Text({ children }: { children: string }): VNode {
  return (
    <bdi>
      <Span>{children}</Span>
    </bdi>
  );
}

/** A link only if `href` is a web address. */
export function ExternalLink({ href, children }: { href?: string; children: string }): VNode {
  const text = <Text>{children}</Text>;
  if (!/^https?:\/\//i.test(href ?? "")) return text;
  return (
    <a href={href} rel="noreferrer">
      {text}
    </a>
  );
}
