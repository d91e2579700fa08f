import type { IssueType } from './contracts.ts';
import { isTypoOf, phrases, wordsOf } from '../conversations/language/words.ts';

// The words in which people complain, in English, Dutch, Hinglish and Hindi.

/** Romanised Hindi has no fixed spelling, so each word is brought to one. */
const SPELLINGS = Object.entries({
  nahi: 'nahi+n?|nhi+n?|nai|nahee|ni|नहीं|नही',
  aaya: 'aa?y+[aei]|aa?ya+|aa?[ie]|aa?yee|आया|आयी|आई|आए|आये|p[ao]h[ou]+n?ch[aei]|पहुंचा|पहुँचा',
  mila: 'mil+[aei]+|मिला|मिली|मिले',
  tha: 'th[ai]|थ[ाीे]',
  hai: 'hai|hain|h|hei|है|हैं',
  kharab: 'kh?a?ra+b|ख़?राब',
  toota: 't(?:u|oo)t[aeiy]*|ph(?:u|oo)t[aei]*|f(?:u|oo)t[aei]|(?:टूट|फूट)[ाीे]?',
  phata: '(?:ph|f)at[aei]|फट[ाीे]',
  sada: 'sad+[aei]|sadh[aei]|सड़[ाीे]',
  galat: 'gh?a?la+t+|ग़?लत',
  gayab: 'gh?a+y[ae]b|ग़?ायब',
  baasi: 'ba+si|बासी',
  der: 'de+ri|dair|देरी?',
  lekin: 'lekin|lkn|magar|लेकिन|मगर',
  aur: 'और',
  theek: 'th(?:ee|i)k|ठीक|sahi|सही',
  sirf: 'sirf|srf|keval|सिर्फ़?|केवल',
  kam: 'कम',
  late: 'लेट',
  leak: 'लीक',
}).map(([word, spellings]) => ({ word, spellings: new RegExp(`^(?:${spellings.normalize('NFKD')})$`, 'u') }));

const KEY_WORDS = wordsOf(`missing received receive delivered arrived forgot damaged broken cracked crushed leaking
  leaked spilled smashed squashed wrong different instead rotten expired spoiled spoilt stale smelly fungus quality
  melted curdled delayed late`);

/** Real words that lie one slip from a key word. */
const LOOKALIKES = new Set(
  wordsOf(`messing mixing deliver delivery receiver arrive forget broker cracker crackers crashed leaving leading
    leaning spelled staal squash state stole scale style staple stable smell expert delays tale wring`),
);

function respell(typed: string): string {
  const hindi = SPELLINGS.find(({ spellings }) => spellings.test(typed))?.word;
  if (hindi || LOOKALIKES.has(typed) || KEY_WORDS.includes(typed)) return hindi ?? typed;
  return KEY_WORDS.find((word) => isTypoOf(typed, word)) ?? typed;
}

/** The text as the cues read it. The words of the order's own products are left alone. */
export const plainWords = (text: string, product_words: ReadonlySet<string> = new Set()): string =>
  wordsOf(text)
    .map((word) => (product_words.has(word) ? word : respell(word)))
    .join(' ');

const CUES: [Exclude<IssueType, 'OTHER'>, RegExp][] = [
  [
    'WRONG_ITEM',
    phrases(
      'wrong|galat|incorrect|instead|different|dusra|doosra|alag|k[ei] (?:jagah|badle|bajaye?)|की जगह',
      'not (?:what|the one) (?:i|we)|(?:never|not) order(?:ed)?|(?:order|mangaya) nahi kiya|nahi mangaya|someone elses',
      '(?:ordered|asked for) ... (?:got|received|sent) (?!only|just|nothing|no |\\d)\\S+',
      'verkeerde?|in plaats van|ipv|niet besteld',
    ),
  ],
  [
    'QUALITY',
    phrases(
      'rotten|expired|expiry|spoil(?:ed|t)|stale|sour|smell(?:s|y|ing|ed)?|stink(?:s|ing)?|mou?ldy?|fungus|curdled',
      'worms?|insects?|melted|overripe|unripe|wilted|soggy|mushy|slimy|rancid|quality|(?:gone|went|tastes?|was|were|is|are) (?:bad|off)',
      'not fresh|out of date|past ... date|kharab|sada|baasi|badb(?:u|oo)|बदबू|keed[ae]|kid[ae]|khatt[ai]|pighal\\S*',
      '(?:fresh|taza|taaza|theek|ach+h?[aei]) nahi|not (?:good|edible)|(?:milk|d(?:oo|u)dh|दूध) ... (?:phata|phat|fat) ga?ya',
      'bedorven|(?:be)?schimmeld?e?|(?:ver)?rot(?:te)?|zuur|zure|stinkt|stonk|gesmolten|verlept|over (?:de )?datum|verlopen|niet (?:meer )?(?:vers|goed)',
    ),
  ],
  [
    'DAMAGED',
    phrases(
      'damaged?|broken?|cracked|crushed|smashed|squashed|dented|torn|ripped|burst|punctured|holes?|shattered',
      'leak(?:s|ed|ing|age|y)?|spil(?:led|t|lage)|(?:seal|packet|pack|box) (?:was )?open(?:ed)?',
      'toota|phata|pichk[aei]|dab ga?y[aei]|khul[aei]',
      'kapot(?:te)?|gebroken|beschadigde?|gescheurde?|gebarsten|geplet|gedeukt|lek(?:t|te|ten|ken)?|gelekt',
    ),
  ],
  [
    'MISSING_ITEM',
    phrases(
      'missing|missed|gayab|forgot(?:ten)?|left out|short(?! time)|(?:bh(?:oo|u)l|reh) ga?y[aei]',
      '(?:not|never) (?:been |yet |even )?(?:get|got|receive|received|delivered|deliver|come|came|arrive|arrived|find|included|there|sent|send|packed)(?! on time)',
      'not in (?:the |my )?(?:bag|order|box|packet|parcel)|no ... in (?:the |my )?(?:bag|order|box)',
      '(?<!time (?:pe|par) )nahi (?:mila|aaya|tha|the|bhej[aei]|diya|nikl[aei])|(?:mila|aaya|tha|hai|bhej[aei]) (?:hi )?nahi',
      '(?:bag|order|parcel) (?:me|mein|mai) ... nahi|nahi hai (?:bag|order|parcel|packet|thaili)|kam (?:mila|aaya|hai|tha|the|nikl[aei])',
      '(?:got|received|sent|delivered) (?:only|just)|only (?:got|received)|(?:only|sirf) ... (?:came|arrived|delivered|mila|aaya)',
      'no sign of|(?:\\d+|ek|do|teen) (?:\\S+ )?hi (?:mila|aaya|nikl[aei])',
      'underweight|(?:weighs?|weighed|weegt|woog) (?:\\S+ )?\\d\\S*',
      'ontbre(?:ekt|ken)|ontbrak(?:en)?|mis|mist(?:e|en)?|vergeten|te weinig|(?:niet|nooit|geen \\S+) (?:ontvangen|gekregen|geleverd|bezorgd|meegeleverd|aangekomen)',
      '(?:zat|zit|zaten|zitten) (?:er )?(?:niet|geen)|(?:slechts|maar) \\d+ ... (?:ontvangen|gekregen|geleverd)',
    ),
  ],
  [
    'LATE',
    phrases(
      'late|delay(?:ed)?|der|too long|(?:too|so|very) slow|took ... (?:hours?|hrs?|mins?|minutes|forever|ages)',
      'not ... on time|time (?:pe|par) nahi|(?:waited|waiting) ... (?:hours?|hrs?|mins?|minutes)',
      '(?:ghant[ae]|minute|min) (?:baad|bad|lag\\S*)|(?:bahut|bohot|bht|itna) time',
      'te laat|vertraagd|vertraging|niet op tijd',
    ),
  ],
  // Turns of phrase that name no fault, and so count only where nothing above does.
  ['MISSING_ITEM', phrases('where (?:is|are) (?:my|the) (?!order|refund|money|rider|delivery)\\S+')],
  [
    'WRONG_ITEM',
    phrases('(?:manga\\S+|order ki\\S+) (?:tha|the) (?!\\d)\\S+ ... (?:aa ga?y[aei]|(?:bhej|de) di(?:ya|ye)?)'),
  ],
];

const FAULT =
  '(?:missing|damaged?|broken|leak\\S*|wrong|late|delay|expired|rotten|stale|kharab|toota|galat|der|kapot|beschadigd|bedorven|te laat)';
const DENIED = new RegExp(
  phrases(
    `(?:not|nothing|no|none|never|niet|niets|niks) (?:(?:is|was|were|are|really|even) )?${FAULT}`,
    `${FAULT} (?:to )?nahi(?: tha| hai| the)?`,
  ),
  'gu',
);
const ALL_WELL = phrases(
  'fine|ok|okay|good|great|fresh|perfect|intact|alright|theek|ach+h?[aei]|got|received|came|arrived|mila|aaya|(?:mil|aaya|aa) ga?y[aei]',
  'goed|prima|in orde|ontvangen|gekregen',
);
/** "Wrong address" is not a wrong item, nor "missed call" a missing one. */
const NOT_GOODS = new RegExp(
  phrases(
    '(?:wrong|galat|incorrect|different) (?:address|location|number|house|door|amount|price|bill|otp)',
    'verkeerde? (?:adres|huisnummer|bedrag|prijs)|(?:ging|gaat|iets) (?:\\S+ )?(?:mis|verkeerd)',
    '(?:went|something is) wrong|missed (?:\\S+ )?calls?|(?:service|app|behaviou?r|rider) (?:\\S+ )?(?:bad|kharab)',
    '(?:refund|cashback|otp|invoice|coupon) ... (?:received|missing|mila|aaya)|not (?:get|receive|received) ... (?:refund|cashback|otp|invoice)',
  ),
  'gu',
);

const COUNTED = /(?:ordered|paid for) (\d+) (?:\S+ ){1,4}(?:got|received) (\d+)$/;

/** What a stretch of plain words complains of, the most telling first. */
export function complaintsIn(plain: string): IssueType[] {
  const meant = plain.replace(DENIED, 'fine').replace(NOT_GOODS, 'this');
  const [, ordered, got] = COUNTED.exec(meant) ?? [];
  if (Number(got) < Number(ordered)) return ['MISSING_ITEM'];
  return CUES.filter(([, cue]) => cue.test(meant)).map(([type]) => type);
}

export const saysAllIsWell = (plain: string): boolean => ALL_WELL.test(plain.replace(DENIED, 'fine'));

/** Words for the state of goods, which single out no product even where its name has them. */
export const DESCRIBING = new Set(
  wordsOf('fresh taza taaza good broken sour crushed whole full bag box packet bottle delivery'),
);

export const HEDGED = phrases('maybe|perhaps|i think|not sure|might|shayad|lagta|शायद|misschien|volgens mij');
export const WHOLE_ORDER = phrases(
  '(?:whole|entire|full|p(?:oo|u)ra) order|everything|all (?:the )?items|sab kuch|sa+ra sama+n|alles|hele bestelling',
);
export const SOME_ITEM = phrases('items?|products?|it|packet|pack|package|bottle|box|sama+n|सामान');

const PLEASANTRY = phrases(
  'hi+|hello|hey|namaste|ok+|okay|k|thanks?|you|thanku|ty|so|very|much|a lot|great|good|morning|evening|night|yes|no',
  'haan|ji|theek|hai|shukriya|dhanya[vw]a+d|धन्यवाद|शुक्रिया|नमस्ते|got it|received|bye|sir|\\d',
);

export const isPleasantry = (text: string): boolean =>
  plainWords(text).replace(new RegExp(PLEASANTRY, 'gu'), '').trim() === '';
