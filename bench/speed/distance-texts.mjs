// Seeded pairs of texts for the edit distance benchmark. They stay in NFC and in the Basic
// Multilingual Plane, where the peers, which count UTF-16 units, give the same answers.

export const WORDS =
  `the of and to a in is you that it for on are with as your be at this have from or by
  not but what all we when can an if will about how order return refund days within item shipping
  account please customer support policy receive payment contact delivery purchase available`.split(
    /\s+/,
  );

/** Xorshift: returns a function that gives a whole number under its argument. */
export function seeded(state) {
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}

/** Each gives the next piece of a text, the common ones more often. */
const PIECES = {
  English: (random) => WORDS[random(1 + random(WORDS.length))] + (random(12) ? " " : ". "),
  CJK: (random) => (random(20) ? String.fromCharCode(0x4e00 + random(1 + random(3_000))) : "。"),
};
export const SCRIPTS = Object.keys(PIECES);

function withEdits(text, count, { random, write }) {
  const edited = [...text];
  for (let edit = 0; edit < count; edit++) {
    const [removed, added] = [
      [1, 1],
      [1, 0],
      [0, 1],
    ][random(3)];
    edited.splice(random(edited.length), removed, ...write(added));
  }
  return edited;
}

function withMovedBlock(text, share, { random }) {
  const moved = [...text];
  const block = moved.splice(random(text.length / 4), text.length * share);
  return moved.toSpliced(-1 - random(text.length / 4), 0, ...block);
}

/** How the second text comes from the first, and the smallest size at which that is measured. */
export const SHAPES = {
  near: { shortest: 0, from: (text, pen) => withEdits(text, Math.ceil(text.length / 50), pen) },
  unrelated: { shortest: 0, from: (text, pen) => pen.write(text.length) },
  "2% moved": { shortest: 1_000, from: (text, pen) => withMovedBlock(text, 0.02, pen) },
  "10% moved": { shortest: 1_000, from: (text, pen) => withMovedBlock(text, 0.1, pen) },
  "a tenth as long": { shortest: 1_000, from: (text, pen) => pen.write(text.length / 10) },
  "three edits": { shortest: Infinity, from: (text, pen) => withEdits(text, 3, pen) },
};

/** Short texts come in many pairs, so that the processor cannot learn one pair's branches. */
export function samplePairs(script, shape, size) {
  const random = seeded(0x2545f491 + size);
  const write = (length) => {
    const characters = [];
    while (characters.length < length) characters.push(...PIECES[script](random));
    return characters.slice(0, length);
  };
  return Array.from({ length: Math.ceil(16_000 / size) }, () => {
    const text = write(size);
    return [text.join(""), SHAPES[shape].from(text, { random, write }).join("")];
  });
}
