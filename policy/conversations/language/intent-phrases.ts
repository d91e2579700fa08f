import { phrases } from './words.ts';

export const INTENTS = [
  'order_status',
  'return_or_refund',
  'exchange',
  'cancel_order',
  'change_address',
  'stock_check',
  'human',
  'other',
] as const;
export type Intent = (typeof INTENTS)[number];

const ORDER =
  '(?:orders?|odr|parcels?|packages?|shipments?|consignment|courier|purchase|bestelling|pakket(?:je)?|ऑर्डर|आर्डर|पार्सल)';
const GOODS = `(?:${ORDER}|products?|items?|goods|stuff|delivery|saman|samaan|सामान)`;
const ARRIVE =
  '(?:arriv(?:e|es|ed|ing|al)|deliver(?:y|ed)?|reach(?:es|ed)?|come|comes|coming|came|ship(?:ped)?|dispatch(?:ed)?|show(?:n|ed)? up|turn(?:ed)? up|(?:gets?|getting|be) here)';
const RECEIVE = '(?:receiv(?:e|ed|ing)|get|got|gotten|getting)';
const PERSON =
  '(?:humans?|agents?|person|people|representatives?|rep|executives?|operator|manager|supervisor|specialist|advis[eo]r|associate|staff|' +
  'someone|somebody|anyone|team|(?:customer|costumer) \\S+|support|medewerker|mens|iemand)';
const CHANGE =
  '(?:chang(?:e|ed|ing)|updat(?:e|ed|ing)|edit(?:ing)?|modify(?:ing)?|correct(?:ing|ion)?|fix|amend|switch)';
const ADDRESS =
  '(?:address(?:es)?|(?:delivery|shipping) (?:location|place|details)|pin ?code|zip(?: code)?|post ?code)';
const VARIANT = '(?:size|colou?r|flavou?r|model|variant|version|style)';
const CANCEL = 'cancel(?:l?ing|l?ations?)?';
const HINDI_NOT = '(?:nahi|nahin|nhi|nai|नहीं)';
const A_WHILE = '(?:days?|weeks?|months?)';

/** Words that look like a request and are none: what is declined, threatened, or about something else. */
export const ASIDES = new RegExp(
  phrases(
    `(?:do not|not|no) (?:(?:want|need|looking for|asking for|wish) )(?:(?:to|a|an|any|the|my) )?(?:(?:talk|speak) (?:to|with) (?:an? )?)?(?:refund|return|exchange|replacement|cancel|${PERSON})`,
    '(?<!i )do not (?:cancel|refund|exchange)|(?:instead of|rather than|not) (?:a|an) (?:refund|return|exchange|replacement)',
    '(?:or|otherwise|else) i (?:will|am going to) cancel',
    `${CANCEL} (?:(?:my|the|your|this|a) )?(?:\\S+ )?(?:subscription|newsletter|account|membership|contract|fees?|penalt\\S+)`,
    `(?:account|subscription|membership|payment) ${CANCEL}|(?:e ?mail|mail|web|ip|store|shop|office) address|exchange rate|in order to`,
    '(?:delivery|shipping|cod|emi|payment|discounts?|offers?|coupons?|off|options?|methods?|showroom|pin ?code|slots?) (?:(?:is|are|not|still) )*available',
    '(?:cash|pay) on delivery|(?:delivery|shipping) (?:options?|methods?|charges?|fees?|costs?|policy)|(?:free|home|door) delivery',
    'delivery (?:boy|guy|man|person|agent|executive|partner)|(?:place|placing|make|to) (?:(?:an?|my|the|new) )*order',
  ),
  'gu',
);

/** Plain requests. Where a message makes several, the first in this list leads. */
export const REQUESTS: [Intent, RegExp][] = [
  [
    'human',
    phrases(
      `(?:talk(?:ing)?|speak(?:ing)?|chat|connect|contact|transfer|put me through|call) ... ${PERSON}`,
      `(?:want|need|get me|give me|reach) (?:(?:a|an|the|your) )?(?:human|agent|representative|operator|manager|supervisor|specialist|person)`,
      'transfer (?:me|(?:this|the|my) (?:chat|call))|(?:real|live|actual|human) (?:person|people|human|agent|being|support|chat)|(?:customer|costumer) care|help ?line|escalate',
      `^(?:please )?${PERSON}(?: please)?$(?<!customer \\S+)|^customer (?:service|support)(?: please)?$`,
      'call (?:me|back)|call ?back|(?:give me|arrange|request|need|want) a call|(?:not|no) (?:\\S+ ){0,4}(?:bot|robot|machine)',
      '(?:medewerker|mens|iemand|klantenservice) ... (?:spreken|praten)|(?:baat|bat) (?:kar|kr)\\S*|call (?:karo|kro|kare|kijiye)|बात कर\\S*',
    ),
  ],
  [
    'cancel_order',
    phrases(
      CANCEL,
      `(?:stop|call off|withdraw|revoke|delete) (?:(?:my|the|this|that) )?(?:order|delivery|shipment)`,
      `(?:be|to|please|kindly|get it|want it|want ... order) cancelled|do not (?:ship|dispatch)|not (?:want|need) (?:this|the|my|that) order`,
      'annuleren|annuleer|radd|रद्द|कैंसिल|कैंसल',
    ),
  ],
  [
    'change_address',
    phrases(
      `${CHANGE} ... ${ADDRESS}|${ADDRESS} ... (?:${CHANGE}|wrong|incorrect|incomplete|mistake)`,
      `(?:wrong|incorrect|new|old|different|another|other) (?:(?:delivery|shipping) )?${ADDRESS}(?<!(?:delivered|went) to (?:\\S+ ){2,3}address)`,
      '(?:ship|send|deliver) (?:(?:it|them|my|the|order|\\d+) )+to (?:\\S+ ){0,4}\\d+ (?:\\S+ ){0,5}\\d{4,6}',
      'i (?:have |just |recently )*moved|(?:ship|send|deliver) ... (?:somewhere else|(?:another|different) (?:place|location)|to ... instead)|redirect|reroute',
      '\\S*adres ... (?:wijzig|verander|aanpass)\\S*|verhuisd|(?:address|pata|पता) ... (?:badal|बदल)\\S*',
    ),
  ],
  [
    'exchange',
    phrases(
      'exchang(?:e|es|ed|ing)|swap(?:ped|ping)?|trade (?:it|them|this|these)',
      `(?:${CHANGE}|replace|replacement) ... ${VARIANT}|${VARIANT} (?:change|replacement)`,
      '(?:change|replace|switch) ... (?:for|with|to) (?:(?:a|an|the) )?(?:bigger|smaller|larger|different|medium|large|small)',
      `(?:change|modify) (?:(?:my|the|an|this|some) )?(?:items?|products?)|(?:bigger|smaller|larger|different|another) (?:${VARIANT}|one) instead`,
      `(?:ordered|bought|chose) ... but (?:i )?(?:need|want|meant) ... ${CHANGE} (?:it|them|that)`,
      '(?:om)?ruilen|andere maat|(?:badal|बदल)\\S*|एक्सचेंज',
    ),
  ],
  [
    'return_or_refund',
    phrases(
      'return(?:s|ed|ing)?|refund(?:s|ed|ing|able)?|reimburs\\S+|compensation|restitution|rebate|replace(?:d|ment)?|rma|withdraw(?:al|ing)?',
      '(?:money|amount|cash|payment) (?:\\S+ )?back|(?:send|sending|take|give|ship|bring) ... back|(?:back|get|want|give|is) my (?:money|amount)',
      `(?:received|got|sent|delivered) ... (?:wrong|incorrect|different) (?:${GOODS}|${VARIANT}|one)`,
      'retour\\S*|herroep\\S*|terugsturen|terugbetal\\S+|geld terug|wapas|vapas|wapis|वापस|रिफंड|रिटर्न',
    ),
  ],
  [
    'stock_check',
    phrases(
      'stocks?|stocked|restock(?:ed|ing)?|inventory|sold out|availability',
      'when ... (?:get|have) more|(?:how many|any) ... (?:left|available)|available (?:online|in (?:the |your |a )?(?:store|shop))',
      'voorraad|leverbaar|uitverkocht|स्टॉक|उपलब्ध',
    ),
  ],
  [
    'order_status',
    phrases(
      `track(?:ing)?(?! (?:pants?|suits?|jacket|shoes?))|eta|awb|${GOODS} ... status|status ... ${GOODS}`,
      `where (?:is|are) (?:my|our)(?! (?:\\S+ )?(?:invoice|bill|receipt|account|refund|money|coupon|cashback))|where(?! (?:can|do|to|should)) ... ${GOODS}|${GOODS} ... where`,
      `(?:when|how soon|how long|how many days|what time|which day|what day) ... (?:going to )?(?:${ARRIVE}|expect)(?! (?:again|back|in stock))`,
      `(?:when|how soon|how many days) ... ${RECEIVE} (?:my|the|it|this|our|them|${GOODS})|when ... receive|out for delivery|when ... you (?:\\S+ ){0,2}send`,
      `(?:not|never|yet to)(?: (?:yet|been|even|still|be|being|get|got))* (?:arrived?|delivered|delivery|reached|come|came|shipped|dispatched|show(?:n|ed)? up|turned up)(?<!can not be delivered)`,
      `(?:not|never)(?: (?:yet|even|still))* ${RECEIVE} ... (?:${GOODS}|yet|till|so far)|(?:${GOODS}|ordered|still) ... not(?: yet)? ${RECEIVE}`,
      `${GOODS} ... (?:late|delay(?:ed)?|pending|stuck|overdue|lost|on (?:the|it is) way)|(?:late|delay(?:ed)?|waiting|updates?|news|happened) ... ${GOODS}`,
      `(?:has|is|was|did) (?:my|the|it) (?:\\S+ ){0,3}(?:shipped|ship|dispatched)|(?:delivery|arrival|dispatch|shipping|expected) (?:date|time|update)`,
      `(?:check|checking|find|locate|trace) (?:on )?(?:my|an|the) (?:\\S+ )?${ORDER}`,
      `waar (?:is|blijft) mijn|wanneer ... (?:bezorgd|geleverd|${ORDER})|niet (?:ontvangen|bezorgd|geleverd|aangekomen)`,
      `(?:kab|कब) ... (?:aa?y?e?ga|aa?y?e?gi|milega|milegi|deliver\\S*|आएगा|मिलेगा)|${GOODS} ... (?:kaha|kahan|kidhar|कहाँ|कहां)|${HINDI_NOT} (?:aaya|aya|aayi|mila|mili|आया|मिला)`,
    ),
  ],
];

/** Subjects that the agent has no tool for. They outweigh a hint, never a request. */
export const OTHER_BUSINESS = phrases(
  'password|log ?in|sign ?(?:up|in)|regist(?:er|ration)|newsletter|subscri\\S+|membership|invoices?|feedback|review',
  'coupons?|promo|discounts?|emi|cod|cash on delivery|payment (?:methods?|options?)|(?:delivery|shipping) (?:options?|methods?|charges?|fees?)',
  '(?:create|open|delete|close|edit) ... account|franchise|job|upgrade|(?:do|can|will) you (?:deliver|ship) (?:to|in|at)',
);

/** What a message with no plain request most likely means. The first that fits wins. */
export const HINTS: [Intent, RegExp][] = [
  [
    'return_or_refund',
    phrases(
      `(?:wrong|incorrect|not the right|not right) (?:${GOODS}|${VARIANT})|${VARIANT} ... (?:wrong|incorrect|not right)`,
      'not fit(?:ting)?|too (?:small|big|large|tight|loose|short)|(?:sleeves|legs|are) too long|ordered ... but (?:i )?(?:got|received)|(?:small|big|large|tight|loose) (?:for|on) me',
      'changed? (?:of |my |his |her |our |their )mind|(?:not|no longer) (?:want|need|like) (?:it|them|this|these|the)|not as described',
      '(?:money|amount) ... (?:not|credited)|my money|te (?:klein|groot)|past niet',
    ),
  ],
  [
    'cancel_order',
    phrases(
      '(?:ordered|order|bought) ... (?:by mistake|by accident|mistakenly)|(?:accidentally|mistakenly|wrongly) (?:ordered|placed)|order(?:ed)? ... twice|remove ... order',
    ),
  ],
  [
    'exchange',
    phrases(
      `(?:bigger|smaller|larger|different|another) size|size (?:up|down)|(?:want|need|send) ... instead of|${CHANGE} (?:my|the) order`,
    ),
  ],
  [
    'change_address',
    phrases(
      '(?:add|set|setting|enter|entering|forgot) ... (?:my|shipping|delivery|in|in the) address|(?:shipping|delivery) address',
    ),
  ],
  [
    'human',
    phrases(
      'humans?|agents?|representative|executive|operator|supervisor|customer (?:service|support|assistance)|klantenservice|complain(?:t)?',
      '(?:someone|somebody|anyone|anybody) (?:there|help|available)|are you a (?:bot|robot)|my calls?',
      '(?:your|contact|support|toll free) (?:phone )?number|contact you|(?:please|can you|can i|to) call|^call|(?:to|can i|can we) (?:talk|speak)',
    ),
  ],
  [
    'stock_check',
    phrases(
      '(?:un)?available|do you (?:still )?(?:have|carry|sell)|(?:come|be) (?:back|again)|any ... (?:store|shop)|beschikbaar',
    ),
  ],
  [
    'order_status',
    phrases(
      `status|delay(?:ed)?|late|dispatch(?:ed)?|shipped|(?:in|on) time|(?:still|am|been) waiting|cancelled|any (?:update|news)|tak(?:es|ing) (?:so|too) (?:long|much)`,
      `(?:been|already|since|almost|past) (?:\\S+ ){1,2}${A_WHILE}|paid ... (?:no|not)|(?:shows?|showing|says|marked) ... delivered|not ${RECEIVE} (?:it|them|anything)`,
      '^(?:my )?delivery$|(?:time|slow|fast|urgent|no) (?:\\S+ )?delivery|delivery ... (?:slow|time|when)|deliver (?:it|them|my|fast|soon|today|asap)',
      `not(?: yet)? (?:receiv(?:e|ed)|deliver)|where (?:is it|it is|are they)|how (?:long|many days|much time)(?! ... (?:use|last|take this))`,
      `(?:my|our|previous|last|recent|this|mera|meri|mijn|मेरा) (?:\\S+ )?${ORDER}|my delivery|${ORDER} (?:id|no|number|details?|history|confirm\\S*|placed|related|issue|problem|query|\\S*\\d\\S*)|^${ORDER}$`,
      `(?:ordered|order|placed|booked) ... (?:${A_WHILE}|ago|yesterday)|(?:i|we) (?:have |had |already )*(?:ordered|placed|booked)`,
      'delivery (?:periods?|times?|days?)|days ... deliver(?:y|ed)?',
    ),
  ],
];
