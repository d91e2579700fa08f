export { readConsent, type Consent, type ProposedAction } from './consent.ts';
export { mentionsDefect } from './defects.ts';
export { INTENTS, type Intent } from './intent-phrases.ts';
export { readIntent } from './intent.ts';
export { mentioned } from './mentions.ts';
export { isAngry } from './tone.ts';
export { calledFaulty, calledKept, isReasonUnclear } from './statements.ts';
