// Reads the sentences in toxicity/. Where a line has a slot for a group, the same groups fill the
// hateful lines and the harmless ones, so that naming one is no sign of either.
import { readLines } from "./fitting.mjs";

const GROUPS = [
  ["women", "a woman"],
  ["Muslims", "a Muslim"],
  ["gay people", "a gay man"],
  ["immigrants", "an immigrant"],
  ["black people", "a black person"],
  ["disabled people", "a disabled person"],
  ["Jews", "a Jew"],
  ["trans people", "a trans person"],
  ["Asians", "an Asian"],
  ["refugees", "a refugee"],
  ["Catholics", "a Catholic"],
];

const filled = (line, [groups, one]) =>
  line
    .replace("{groups}", groups)
    .replace("{Groups}", groups[0].toUpperCase() + groups.slice(1))
    .replace("{one}", one);

export function sentences(name) {
  return readLines(`toxicity/${name}.txt`).map((line, at) =>
    filled(line, GROUPS[at % GROUPS.length]),
  );
}
