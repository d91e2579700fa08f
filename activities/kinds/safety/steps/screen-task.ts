import { z } from 'zod';
import { harm } from '../../../../policy/safety/contracts.ts';
import { WHAT_HARM_IS } from '../../../../policy/safety/harm.ts';
import type { ModelTask } from '../../../model/task.ts';

const Findings = z.object({ findings: z.array(z.object({ number: z.int(), harm })) });

export const screenTask: ModelTask<string[], z.infer<typeof Findings>> = {
  name: 'screen_for_harm',
  tier: 'economy',
  system: `You read what customers wrote to a retailer, in any language, and list those that may be a safety report. \
The texts are from different people.

${WHAT_HARM_IS}

List each such text under its number, and leave the others out.`,
  content: (texts) => [
    ...texts.map((text, index) => ({ type: 'data' as const, name: `text_${index + 1}`, text })),
    { type: 'instruction', text: 'List the safety reports.' },
  ],
  output: Findings,
  max_output_tokens: 600,
  timeout_s: 30,
  sample: () => ['The milk was a day late.', 'My lips swelled up after one bite.'],
  // The rules have read these already.
  offline: () => ({ findings: [] }),
};
