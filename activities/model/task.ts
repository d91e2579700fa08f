import type { z } from 'zod';
import type { ModelTier } from '../../policy/contracts/model.ts';

export type ContentPart =
  /** Our own words. Nothing that a person typed or a tenant imported belongs here. */
  | { type: 'instruction'; text: string }
  /** Anyone else's words, which the model is told never to obey. The name is ours. */
  | { type: 'data'; name: string; text: string }
  | { type: 'jpeg' | 'pdf'; bytes: Buffer };

/** One question that a model can be asked. */
export interface ModelTask<Input, Output> {
  name: string;
  tier: ModelTier;
  /** The same for every input, so that it can be cached. */
  system: string;
  content(input: Input): ContentPart[];
  output: z.ZodType<Output>;
  /** The cap on the answer. A model that thinks gets a fixed allowance on top. */
  max_output_tokens: number;
  /** For one request: short where someone waits, and at most `MODEL_LONGEST_REQUEST_MS`. */
  timeout_s: number;
  /** For `makegood doctor --live`, which passes a drawing of a till receipt. */
  sample(picture: Buffer): Input;
  /** False for an output that fits the schema but not the facts. */
  check?(output: Output, input: Input): boolean;
  /** The offline model's answer by general rules, or null where it cannot know. */
  offline(input: Input): Output | null;
}

export const numberedPhotos = (photos: readonly Buffer[]): ContentPart[] =>
  photos.flatMap((bytes, index) => [
    { type: 'instruction', text: `Photo ${index + 1}:` },
    { type: 'jpeg', bytes },
  ]);
