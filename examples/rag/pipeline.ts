// A small retrieval pipeline. Its "model" quotes the best passage, so that the example needs no key.
const handbook = [
  "Employees get 25 days of paid leave each year.",
  "Up to 5 days of unused leave carry over to the next year.",
  "Expenses must be filed within 30 days.",
  "The office is open from 8 am to 6 pm on weekdays.",
];

const keywords = (text: string): string[] => text.toLowerCase().match(/[a-z]{5,}/g) ?? [];

export function retrieve(question: string): string[] {
  const wanted = keywords(question);
  const overlap = (passage: string): number =>
    keywords(passage).filter((word) => wanted.includes(word)).length;
  return handbook.filter(overlap).sort((a, b) => overlap(b) - overlap(a));
}

export function answer(passages: string[]): string {
  return passages[0] ?? "I can't help with that, as the handbook doesn't cover it.";
}
