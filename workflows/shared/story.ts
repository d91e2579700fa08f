import { setCurrentDetails } from '@temporalio/workflow';
import { runState } from './run-state.ts';

const MOST_LINES = 60;

/** Temporal Web shows these details above the history. They are Markdown, so the lines stand in a code block. */
function show(): void {
  const { story, standing } = runState();
  const block = story.map((line) => `    ${line.replaceAll(/\s/g, ' ')}`).join('\n');
  setCurrentDetails(`${standing}\n\n${block}`);
}

export function tell(did: string[]): void {
  runState().story = [...runState().story, ...did].slice(-MOST_LINES);
  show();
}

export function showStanding(words: string): void {
  runState().standing = words;
  show();
}
