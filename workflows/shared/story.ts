import { setCurrentDetails } from '@temporalio/workflow';

const MOST_LINES = 60;
const lines: string[] = [];
let standing = '';

/** Temporal Web shows these details above the history. They are Markdown, so the lines stand in a code block. */
function show(): void {
  const block = lines.map((line) => `    ${line.replaceAll(/\s/g, ' ')}`).join('\n');
  setCurrentDetails(`${standing}\n\n${block}`);
}

export function tell(did: string[]): void {
  lines.push(...did);
  lines.splice(0, lines.length - MOST_LINES);
  show();
}

export function showStanding(words: string): void {
  standing = words;
  show();
}
