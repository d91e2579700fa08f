import type { Policy } from '../contracts/policy.ts';
import { formatMoney } from '../money.ts';
import { fill } from '../placeholders.ts';
import { type TemplateName, TEMPLATES } from './templates/index.ts';

/** Money, dates and times are formatted for the reader; a list of phrases reads as "a, b and c". */
export type Param =
  | string
  | number
  | { minor: number }
  | { date: string }
  | { at: string }
  | { time: string }
  | Phrase[];

export interface Phrase {
  template: TemplateName;
  params: Record<string, Param>;
  /** For free text: the language that it is written in. */
  language?: string;
  /** Lines that follow, whatever wording a tenant has given the template. */
  more?: Phrase[];
  /** For text that a model or code has put together: the same in templates, which can be reworded for a channel. */
  stands_for?: Phrase;
}

/** Every template may use these without being given them. */
export const COMMON_PLACEHOLDERS = ['shop', 'reference'] as const;

type Placeholders<Text> = Text extends `${string}{{${infer Name}}}${infer Rest}` ? Name | Placeholders<Rest> : never;
type ParamsOf<Name extends TemplateName> = Record<
  Exclude<Placeholders<(typeof TEMPLATES)[Name]['en']>, (typeof COMMON_PLACEHOLDERS)[number]>,
  Param
>;

/** Fails to compile unless `params` fills the template. */
export const phrase = <Name extends TemplateName>(template: Name, params: ParamsOf<Name>): Phrase => ({
  template,
  params,
});

/** Words written by a person or a model. They are translated and checked like any template's. */
export const freeText = (text: string, language = 'en'): Phrase => ({
  ...phrase('free_text', { text }),
  language: primaryLanguage(language),
});

export interface Reader {
  policy: Policy;
  language: string;
  time_zone: string;
  reference: string;
}

export interface Rendered {
  text: string;
  /** The language that the text is in, which is not the reader's if no template has theirs. */
  language: string;
  /** Each placeholder as it appears in the text, and any lines that follow as `more`. */
  values: Record<string, string>;
}

export const primaryLanguage = (tag: string): string => tag.toLowerCase().replace(/-.*/, '');

export function render({ template, params, language: written_in, more = [] }: Phrase, reader: Reader): Rendered {
  const { wording, language } = wordingFor(template, reader);
  const locale = [reader.language, reader.policy.locale].find(
    (tag) => tag.includes('-') && primaryLanguage(tag) === language,
  );
  const values: Record<string, string> = { shop: reader.policy.name, reference: reader.reference };
  for (const [name, param] of Object.entries(params)) {
    values[name] = format(param, locale ?? language, { ...reader, language: locale ?? language });
  }
  const following = more.flatMap((line) => render(line, reader).text || []).join('\n');
  if (following) values['more'] = following;
  return {
    text: [fill(wording, values), following].filter(Boolean).join('\n'),
    language: written_in ?? language,
    values,
  };
}

function wordingFor(template: TemplateName, { policy, language: wanted }: Reader) {
  const builtIn: Record<string, string> & { en: string } = TEMPLATES[template];
  for (const language of [wanted, policy.messages.default_language, 'en'].map(primaryLanguage)) {
    const wording = policy.templates[language]?.[template] ?? builtIn[language];
    if (wording) return { wording, language };
  }
  return { wording: builtIn.en, language: 'en' };
}

function format(param: Param, locale: string, reader: Reader): string {
  if (typeof param !== 'object') return String(param);
  if (Array.isArray(param)) return new Intl.ListFormat(locale).format(param.map((part) => render(part, reader).text));
  if ('minor' in param) return formatMoney(param.minor, reader.policy.currency, locale);
  const day = { weekday: 'long', day: 'numeric', month: 'long' } as const;
  if ('date' in param) return new Date(param.date).toLocaleDateString(locale, { ...day, timeZone: 'UTC' });
  const time = { hour: 'numeric', minute: '2-digit', timeZone: reader.time_zone } as const;
  if ('time' in param) return new Date(param.time).toLocaleTimeString(locale, time);
  return new Date(param.at).toLocaleString(locale, { ...day, ...time });
}
