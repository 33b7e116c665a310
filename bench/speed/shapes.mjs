// Texts of any length, in the shapes that have made a reader slow.
const list = (words) => words.split(" ");
const SUBJECTS = list("warehouse courier museum council bakery library clinic airline school farm");
const VERBS = list("ships stores repairs inspects sells lends counts replaces paints weighs");
const OBJECTS = list("lamps boots kettles bicycles maps chairs radios coats clocks tents");
const PLACES = list("Lisbon Oslo Denver Nairobi Osaka Perth Quito Leeds Turin Dakar");

const pick = (words, id, step) => words[Math.floor(id / step + id) % words.length];
const clause = (id) =>
  `the ${pick(SUBJECTS, id, 7)} in ${pick(PLACES, id, 11)} ${pick(VERBS, id, 13)} ` +
  `${id + 2} ${pick(OBJECTS, id, 17)} every week`;
const sentence = (id) => `T${clause(id).slice(1)}.`;

/** Joins pieces until they have `length` characters. Another `seed` gives other facts. */
const joined = (piece, separator) => (length, seed) => {
  const pieces = [];
  for (let size = 0; size < length; size += pieces.at(-1).length + separator.length)
    pieces.push(piece(seed + pieces.length, pieces.length));
  return pieces.join(separator);
};
const between = (start, shape, end) => (length, seed) => start + shape(length, seed) + end;
const field = (id) => `"${pick(OBJECTS, id, 3)}_${id}":"${clause(id)}"`;

export const SHAPES = {
  prose: joined((id) => sentence(id) + (id % 5 === 4 ? "\n\n" : " "), ""),
  "one sentence": between("Today ", joined(clause, ", and "), "."),
  "no punctuation": joined(clause, " "),
  list: between(
    "The stock is as follows:\n\n",
    joined((id) => `- ${id} ${pick(OBJECTS, id, 7)}`, "\n"),
    "",
  ),
  table: between(
    "| City | Item | Count |\n| --- | --- | --- |\n",
    joined((id) => `| ${pick(PLACES, id, 11)} | ${pick(OBJECTS, id, 7)} | ${id} |`, "\n"),
    "",
  ),
  "wide JSON": between("{", joined(field, ","), "}"),
  "deep JSON": (length, seed) => {
    const depth = Math.ceil(length / 1000);
    const level = (_, at) => `{${joined(field, ",")(1000, seed + at * 20)},"next":`;
    return `${Array.from({ length: depth }, level).join("")}null${"}".repeat(depth)}`;
  },
  "no spaces": joined((id) => clause(id).replaceAll(" ", ""), ""),
  Chinese: joined((id) => `仓库每周运送${id}盏灯。`, ""),
  repeated: (length, seed) => joined(() => sentence(seed), " ")(length, seed),
  citations: joined((id, at) => `${sentence(id)} [${(at % 3) + 1}]`, " "),
  markup: joined((id) => `**${clause(id)} [a](b *c \`d <e> (`, " "),
};
