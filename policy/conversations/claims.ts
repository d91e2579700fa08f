// What a sentence says has been done, or will be, in English, Dutch, Hindi and Hinglish.

export type Action = 'refund' | 'return' | 'label' | 'cancellation' | 'replacement' | 'address' | 'handoff';

export interface Claimed {
  action: Action;
  clause: string;
  /** It is promised, and not said to have happened. */
  is_future: boolean;
}

/** `\b` knows only ASCII. */
const word = (...alternatives: string[]) =>
  `(?<![\\p{L}\\p{M}])(?:${alternatives.join('|').normalize('NFKC')})(?![\\p{L}\\p{M}])`;
const pattern = (...alternatives: string[]) => new RegExp(alternatives.join('|'), 'iu');

const DONE = word(
  'issued|processed|sent|paid|approved|completed?|done|initiated|submitted|confirmed|created|generated|emailed|attached',
  'arranged|applied|added|placed|shipped|dispatched|booked|started|requested|set up|on (?:its|the|their) way|gone through|went through',
  'verwerkt|uitgevoerd|verstuurd|verzonden|gestuurd|gemaild|goedgekeurd|aangemaakt|geregeld|overgemaakt|gestort|aangemeld|gestart|voltooid|bevestigd|onderweg',
  '(?:कर|भेज|बना|दे) (?:दिया|दी|दिए|दिये)|हो (?:गया|गई|गयी|गए|चुका|चुकी)|(?:किया|की|भेजा|भेजी) (?:गया|गई|है)|रास्ते में',
  '(?:kar|kr|bhej|bana|de) (?:diya|di|diye)|ho (?:gaya|gya|gayi|gai|gaye|chuka)',
);
const DOING = word(
  String.raw`(?<=(?:will|'ll|am|'m|are|'re|going to) (?:now |also |then |be )?)(?:issu|process|send|pay|giv|get|receiv|see|add|appl|creat|email|ship|submit)\w*`,
  'krijgt|ontvangt|sturen|stuur|verwerk(?:en)?|regel(?:en)?',
  '(?:कर|भेज) (?:देंगे|दूँगा|दूंगा|दूँगी|दूंगी|रहा|रही|रहे)|(?:मिल|हो|आ|दिया) (?:जाएगा|जाएगी|जाएँगे|जाएंगे)|मिलेगा|मिलेगी|मिलेंगे',
  '(?:kar|bhej) (?:denge|dunga|dungi|raha|rahe)|(?:mil|ho|aa) (?:jayega|jaega|jayegi|jayenge)|milega|milenge',
);
const about = (noun: string) => `${noun}.*(?:${DONE}|${DOING})|(?:${DONE}|${DOING}).*${noun}`;

/** Before a noun, a participle only names the goods: "the exchanged items". */
const did = (participles: string) => `(?<!(?:the|your|any|each) )${word(participles)}(?! (?:items?|orders?|goods))`;
const doing = (stem: string) =>
  String.raw`(?:am|'m|are|'re) (?:now )?${stem}ing\b|(?:will|'ll) (?:now |also |then )?${stem}e?\b`;

const ADDRESS = word(String.raw`address|\p{L}*adres|पता|pata`);
const CHANGED = word(
  'changed|updated|gewijzigd|aangepast|bijgewerkt|veranderd|(?:बदल|अपडेट) (?:दिया|गया|कर|हो)|badal (?:diya|gaya)|(?:change|update) (?:kar|ho)',
);
const PERSON = word(
  'specialist|colleague|person|human|agent|team|manager|supervisor|medewerker|collega|विशेषज्ञ|सहकर्मी|टीम',
);
const PASSED = word(
  '(?:transferr|escalat|pass|hand|connect|forward)(?:ed|ing)|door(?:gegeven|gestuurd|verbonden|gezet)|(?:सौंप|भेज|जोड़) (?:दिया|दी|रहा|रही)',
);

const CLAIMS: [Action, RegExp][] = [
  [
    'refund',
    pattern(
      about(
        word(
          'refunds?|money|credit|reimbursement|compensation|voucher|terugbetaling|geld|bedrag|\\p{L}*tegoed|रिफ़?ंड|पैसे|राशि|रकम|paise|paisa',
        ),
      ),
      did('refunded|credited|reimbursed'),
      doing('(?:refund|credit|reimburs)'),
      word(
        'back (?:on|in|to) your (?:card|account)|terug(?:betaald|gestort|geboekt|betalen|storten)|vergoed|gecrediteerd|(?:krijgt|ontvangt|stort(?:en)?|betaal|betalen) .* terug',
      ),
      word('(?:लौटा|वापस (?:कर|भेज)) (?:दिया|दिए|दिये|दी|देंगे)|(?:lauta|wapas (?:kar|bhej)) (?:diya|diye|denge)'),
    ),
  ],
  [
    'label',
    pattern(
      about(word('\\p{L}*labels?|लेबल')),
      word('here is (?:your|the) (?:return )?label|label is ready|hier is (?:uw|je|het) \\p{L}*label'),
    ),
  ],
  [
    'return',
    pattern(
      about(
        `(?<!to )${word('returns?(?! (?:label|policy|window|instructions|shipping|address|the|them|it))|retour(?:zending)?|रिटर्न(?! लेबल)')}`,
      ),
    ),
  ],
  [
    'cancellation',
    pattern(
      about(word('cancell?ation|annulering|रद्द|कैंसिल|कैंसल')),
      did('cancell?ed|geannuleerd'),
      doing('cancell?'),
      word('(?:ik|we|wij) annule(?:er|ren)|cancel (?:kar|kr|ho) \\p{L}+'),
    ),
  ],
  [
    'replacement',
    pattern(
      about(
        `(?<!to )${word('replacements?|exchanges?|new one|modifications?|vervang(?:ing|ende?)|omruiling|रिप्लेसमेंट|एक्सचेंज|नया सामान')}`,
      ),
      did('reshipped|re-?sent|replaced|exchanged|swapped|(?:om)?geruild|vervangen'),
      String.raw`(?:'ve|have) (?:\w+ )?(?:updated|modified|changed) (?:the |your )?(?:order|items?)\b|\border(?: \S+)? has been (?:updated|modified|changed)`,
    ),
  ],
  ['address', pattern(`${ADDRESS}.*${CHANGED}|${CHANGED}.*${ADDRESS}`)],
  ['handoff', pattern(`${PASSED}.*${PERSON}|${PERSON}.*${PASSED}`)],
];

/** A clause that denies, supposes or only offers something claims nothing. */
const NO_CLAIM = pattern(
  String.raw`n't\b|\bno (?!problem|worries)`,
  word(
    'not|nothing|never|cannot|if|once|until|unless|when|after|before|whether|can|could|would|may|must|should|want|like',
  ),
  word('niet|niets|geen(?! (?:probleem|zorgen))|als|zodra|nadat|indien|wanneer|kan|kunt|kunnen|zou|wilt'),
  word('नहीं|अगर|यदि|जब|के बाद|सकता|सकती|सकते|चाहते|चाहेंगे|nahi|nahin|agar|jab|ke baad|sakta|sakti|sakte'),
);
const PERFECT = pattern(word('have|has|had|been|was|were|already'), String.raw`'ve\b`);
const FUTURE = pattern(
  String.raw`'ll\b`,
  word('will|going to|to be|zal|zullen|gaan?|gaat|wordt|worden|krijgt|ontvangt|sturen|stuur'),
  word('\\p{L}[\\p{L}\\p{M}]*(?:ेंगे|ेगा|ेगी|एगा|एगी|एँगे|एंगे|ूँगा|ूंगा|ूँगी|ूंगी)|\\p{L}+(?:enge|ega|egi|unga|ungi)'),
);
/** How the shop does things, and nothing about this customer: "Refunds are issued to your card". */
const IN_GENERAL =
  /^\W*(?:(?:all|any|card|note that) )?(?:refunds|returns|labels|exchanges|replacements|cancell?ations|terugbetalingen|retouren)\b/iu;
/** These hold a word for money and say only how an order was paid. */
const TENDERS =
  /\b(?:credit[ -]?cards?|(?:paid|betaald) (?:by|with|using|via|met) (?:your |uw )?(?:store credit|voucher|\p{L}*tegoed))\b/giu;

const CLAUSE_BREAK =
  /[,;:] | [-–—] |—| (?:but|and|so|which|because|maar|en|dus|और|लेकिन|aur) |(?<=(?:'ve|have|has|was|were) .*) (?=(?:if|after|when|before) )/;
/** It makes every promise in its sentence an offer: "Reply yes and I will cancel it". */
const CONDITION = pattern(word('if|once|after|when|upon|reply|confirm|zodra|als|अगर|यदि|agar'));

export function claimsIn(sentence: string): Claimed[] {
  const clauses = sentence.endsWith('?') ? sentence.split(/[,;] /).slice(0, -1) : sentence.split(CLAUSE_BREAK);
  return clauses.flatMap((clause) => {
    const is_perfect = PERFECT.test(clause);
    const is_future = !is_perfect && FUTURE.test(clause);
    const is_offer = is_future && CONDITION.test(sentence);
    if (is_offer || NO_CLAIM.test(clause) || (!is_perfect && IN_GENERAL.test(clause))) return [];
    const said = clause.replaceAll(TENDERS, 'tender');
    const actions = CLAIMS.filter(([, claim]) => claim.test(said)).map(([action]) => action);
    const is_covered = (action: Action) => action === 'replacement' && actions.includes('address');
    return actions.filter((action) => !is_covered(action)).map((action) => ({ action, clause, is_future }));
  });
}
