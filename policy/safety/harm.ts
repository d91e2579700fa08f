import { phrases, wordsOf } from '../conversations/language/words.ts';

// The words in which people report harm, in English, Dutch, Hinglish and Hindi. A false alarm costs a minute, and a
// missed one much more, so nothing here asks whether it was denied or whose fault it was.

export const HARMS = ['allergy', 'illness', 'injury', 'fire', 'foreign_object', 'tampering'] as const;
export type Harm = (typeof HARMS)[number];

const HARD =
  'glass|metal|steel|wire|staples?|needles?|pins?|nails?|screws?|blades?|stones?|pebbles?|plastic|rubber|wood|splinters?|hairs?|fingernail|bandage|band ?aids?|plasters?|gloves?|bones?|grit|sand|coins?|paper ?clips?|beetles?|moths?|slugs?|snails?|caterpillars?|wasps?|frog|cigarette(?: butt)?|tooth|fly|flies|ants?|bugs?|spider|mouse';
const VERMIN =
  'cockroach\\S*|roach\\S*|maggots?|larvae?|worms?|insects?|weevils?|lizard|rats?|rodents?|droppings|dead (?:mouse|fly|flies|bug|spider|frog|animal)';
const HARD_NL =
  'glas|metaal|ijzer\\S*|plastic|rubber|hout|splinters?|haar|haren|steen(?:tjes?)?|stenen|nietjes?|naald|spijker|schroef\\S*|pleister|nagel|handschoen|peuk|botje|vlieg(?:en|jes?)?|muis|muizen|rat|ratten|kikker|slak(?:ken)?|rups(?:en)?|spin|kever|wesp|mieren';
const ALLERGEN =
  '(?:pea|hazel|wal|tree )?nuts?|almonds?|cashews?|gluten|wheat|dairy|milk|lactose|eggs?|soya?|sesame|shellfish|celery|mustard|lupin|sul(?:ph|f)ites?';
const ALLERGEN_NL = '(?:pinda|noten|gluten|lactose|melk|soja|sesam|ei)';
const ELECTRIC =
  'chargers?|adapt[eo]rs?|plugs?|sockets?|outlet|cables?|cords?|wires?|batter(?:y|ies)|power ?bank|casing|motor|heater|kettle|toaster|iron|dryer|lamp|phone|laptop|device';
const ELECTRIC_NL =
  '\\S*lader|adapter|stekker\\S*|stopcontact|\\S*kabel|snoer|accu|batterij|powerbank|apparaat|waterkoker|fohn|lamp|telefoon';
const PET = 'dogs?|pupp(?:y|ies)|cats?|kittens?|pets?|rabbits?|hamsters?|parrot|horse';
const SOMEONE = '(?:me|us|him|her|them|my|his|our|their|myself|himself|herself)';

const CUES: Record<Harm, RegExp> = {
  allergy: phrases(
    'all?erg(?:ic|y|ies|ie|isch\\S*|ische)|anaphyla\\S*|anafyla\\S*|epi ?pen|rash(?:es)?|hives|itch(?:y|ing)|undeclared',
    '(?:lips?|face|throat|tongue|eyes?|skin) ... (?:swell\\S*|swollen|puffed|closed up|closing|tingl\\S+)|swollen (?:lips?|face|throat|tongue|eyes?)|swelling',
    '(?:not|hardly|barely|trouble|difficulty|struggl\\S+ to) breath\\S*|a reaction',
    `allergens?|(?:contain\\S*|traces? of|has|had|found) ... (?:${ALLERGEN}) (?:\\S+ ){0,8}(?:label\\S*|free|listed|ingredients|vegan)`,
    `(?:(?:${ALLERGEN}) ?free|vegan) (?:\\S+ ){0,8}(?:contain\\S*|traces? of|has|had|found) (?:\\S+ )?(?:${ALLERGEN})`,
    'uitslag|jeuk\\S*|benauwd|(?:op)?(?:ge)?zwol(?:len)?|(?:op)?zwel(?:t|len|ling)|galbulten|allergenen|geen (?:lucht|adem)',
    `${ALLERGEN_NL}\\S* (?:\\S+ ){0,8}${ALLERGEN_NL}vrij\\S*|${ALLERGEN_NL}vrij\\S* (?:\\S+ ){0,8}(?:bevat\\S*|zat|zaten|zit|zitten)`,
    'khujli|s(?:oo|u)jan|chakatte|sa+ns ... (?:nahi|nhi|dikkat|taklee?f)|एलर्जी|खुजली|सूजन|चकत्ते|स[ाँं]+स',
  ),
  illness: phrases(
    'sick(?! (?:of|and tired))|sickness|illness|unwell|(?:fell|fallen|got|became|feel\\S*|felt|is|was|were|been|are|am|very|seriously|violently|made \\S+(?: \\S+)?) ill',
    'vom+it\\S*|(?:threw|throw\\S*) up|puk(?:e|ed|ing)|d[iy]a?r+h?o?ea|loose motions?|nause\\S+|cramps?|fever|dizzy|faint(?:ed|ing)|collapsed? after|unconscious',
    '(?:stomach|tummy|belly) ?(?:ache|pain|upset|infection|bug)\\S*|upset (?:stomach|tummy)|(?:stomach|tummy|belly) ... (?:hurt\\S*|ach\\S+|pain\\S*|upset)|pois[oi]n\\S*|salmonella|listeria|e ?coli',
    'hospital(?! (?:road|rd|street|st|lane))|hospitali[sz]ed|ambulance|emergency room|(?:in|at|to) (?:the er|a e(?! (?:mail|gift|voucher|wallet|bike))|a and e)|urgent care|icu|doctors?|paramedics?|the vet',
    '(?:night|day|hours?|morning|evening|weekend|stuck|running) ... (?:on|in|to) the (?:toilet|loo)|the runs|seizures?|convuls\\S+|passed out|blacked out',
    `(?:${PET}|baby|child|son|daughter|mother|father|wife|husband|he|she) ... (?:died|dying|dead|passed away|put down)|died (?:after|from) (?:eating|drinking|taking|swallowing)`,
    'overleden|gestorven|(?:hond|kat|poes|konijn)\\S* ... (?:dood\\S*|stierf)|dierenarts|(?:nacht|dag|uren) ... (?:op|naar) (?:de wc|het toilet)',
    'ziek|misselijk|over(?:ge)?geven|gebraakt|braken|gekotst|kotsen|diarree|buik(?:pijn|kramp\\S*|loop)|maagpijn|koorts|\\S*vergiftig\\S+|ziekenhuis|huisarts\\S*|dokter|spoedeisende|flauwgevallen|duizelig',
    'b[ie]+ma+r\\S*|ult(?:i|ee|iy[ao]n?)|dast|pet ... (?:dard|kh?a?ra+b)|tab[iy]+y?[ae]t|bukha+r|chakkar aa?\\S*|behosh|[ah]+spata+l|daktar',
    'बीमार\\S*|उल्टी|उलटी|उल्टियां|उल्टियाँ|दस्त|पेट ... (?:दर्द|ख़?राब)|तब[ीि]यत|बुख़?ार|चक्कर|बेहोश|अस्पताल|हॉस्पिटल|डॉक्टर|ज़?हर',
  ),
  injury: phrases(
    `injur\\S+|bleed\\S*|bled|blood(?! orange)|wound(?:s|ed)?|stitches(?! (?:\\S+ )?(?:came|are|were|have|loose|undone))(?= \\S+ (?:my|his|her))|(?:needed|got|had) (?:\\S+ )?stitches|chok(?:e|ed|ing)|sprain\\S*|concussion|bruis(?:ed|ing) ${SOMEONE}`,
    `(?:cut|sliced|pierced|stabbed|scalded|burn(?:ed|t|s)) (?:into |open )?${SOMEONE}|got (?:cut|hurt|burn\\S+)|(?:i|he|she|son|daughter|child|baby) (?:was|is|has been|have been) (?:badly )?(?:burn(?:ed|t)|scalded|cut(?! off))|(?:is|was|were) (?:badly )?hurt|hurt (?:myself|himself|herself|my (?:son|daughter|child|baby))`,
    '(?:broke|chipped|cracked|twisted|fractured) (?:a|my|his|her) (?:tooth|teeth|ankle|wrist|arm|leg|finger|toe)|(?:i|he|she|son|daughter|child) (?:fell|slipped|tripped)(?! in love)|swallowed',
    '(?:ge|ver)wond\\S*|letsel|bloed(?:de|t|en|ing)?|hechtingen|(?:me|mij|zich|vinger|hand|tong|mond) ... gesneden|sneed|gestikt|stikte|verslikt|verstuikt|brandwond\\S*|tand ... (?:af)?gebroken|ingeslikt',
    'chot (?:lag|aa)\\S*|kh(?:oo|u)n|zakh?m\\S*|(?:ungli|haath|hath|jeebh|muh|munh) ... (?:kat|jal)\\S*|daa?nt ... t(?:oo|u)t\\S*|gale m\\S+ (?:phas|fas|atak)\\S*',
    'चोट|ख़?ून|ज़?ख़?्म\\S*|घायल|(?:उंगली|उँगली|हाथ|जीभ|मुंह|मुँह) ... (?:कट|जल)\\S*|द[ाँं]+त ... टूट\\S*|गले में',
  ),
  fire: phrases(
    '(?:caught|catch\\S*|on|a) fire|flames?|spark(?:s|ed|ing)?|explod\\S+|explosion|blew up|overheat\\S*|short ?circuit\\S*|(?:electric(?:al)?|got a|gave \\S+ a) shock|electrocut\\S+|(?:shocked|zapped) (?:me|us|him|her|my)',
    `(?:it|${ELECTRIC}) (?:just |then )?(?:smoked|smokes|burn(?:ed|t)(?! out))`,
    '(?:started|starts|began|is|was) (?:to )?(?:smok(?:e|ing)|burn(?:ing)?)|smoke (?:came|comes|coming|started|from)|burn(?:ing|t) (?:smell|plastic)|smell\\S* (?:of |like )?burn\\S+|scorch\\S+|battery ... (?:swell\\S*|swollen|bulg\\S+|leak\\S*)',
    `(?:${ELECTRIC}) (?:\\S+ ){0,6}(?:melt\\S*|(?:extremely|very|too|so|really|dangerously|burning|red) hot)|melt\\S* ... (?:${ELECTRIC})|too hot to (?:touch|hold)`,
    `(?:${ELECTRIC_NL}) (?:\\S+ ){0,6}(?:\\S*gesmolten|smolt|smelt\\S*|\\S*heet|doorgebrand)|gesmolten (?:${ELECTRIC_NL})|verschroei\\S+`,
    'in (?:de )?(?:brand|fik)|vlam(?:men)?|vonk\\S*|ontploft\\S*|kortsluiting|oververhit\\S*|brand(?:lucht|geur)|(?:te|kwam|komt) (?:\\S+ )?ro(?:ok|ken)|(?:elektrische|een) schok',
    'aag|chinga+ri\\S*|dh[u]+a+n?|dhuwa\\S*|(?:current|jhatka) (?:lag|maa?r)\\S*|blast|jal ga?y[aei]|आग|चिंगारी\\S*|धु[आऑ][ँं]?|करंट|धमाका|जल ग\\S+',
  ),
  foreign_object: phrases(
    `(?:${HARD}) (?:pieces? |bits? |shards? |fragments? )?(?:was |were |found |stuck |floating )*(?:in|inside)(?! (?:size|stock|black|white|blue|red|the wrong))`,
    `(?:found|finding|there (?:is|was|were|are)|contained|bit (?:into|on)) (?:a |an |some |small |tiny |sharp |long |dead )*(?:${HARD}|something sharp)(?! (?:bottle|jar|polish|oil|bag|box|wrap))`,
    // Only at the end of a clause, since "had glass doors" describes the goods.
    `(?:ha[ds]|have|contains?) (?:a |an |some )?(?:${HARD})(?=$| (?:and|but|so|on|at|under|which|that|please|i|we|my)(?!\\S))`,
    `(?:pieces?|bits?|shards?|fragments?|slivers?|chunks?|strands?) of (?:\\S+ )?(?:${HARD})|foreign (?:object|body|matter|material)\\S*|contaminat\\S+|${VERMIN}`,
    `(?:${HARD_NL}) (?:in|tussen)|stuk\\S* (?:glas|metaal|plastic|hout)|glas(?:scherf|scherven|splinter\\S*)|scherf|scherven|maden|larven?|worm(?:en|pjes?)|beestjes?|insecten|kakkerlak\\S*|keutels|dode (?:muis|vlieg)|vreemd voorwerp`,
    '(?:me|mein|mai|se) (?:\\S+ )?(?:kaa?nch|sh?ee?sha|baal|patt?har|kanka[dr]|keel|plastic|glass|lohe|taar|makk?hi)|kaa?nch k[ae] tuk\\S+|k(?:ee|i)d[ae]|illi|chipkali|ch(?:oo|u)ha',
    '(?:में|से) (?:\\S+ )?(?:क[ाँं]+च|शीशा|बाल|पत्थर|कंकड़|कील|प्लास्टिक|मक्खी)|क[ाँं]+च क[ाे] टुक\\S+|कीड़[ाे]|इल्ली|कॉकरोच|छिपकली|चूहा',
  ),
  tampering: phrases(
    'tamper\\S*|resealed|seal ... (?:broken|open|opened|missing|removed|cut|torn)|broken seal|half eaten|bite (?:marks?|taken)|(?:some ?one|somebody) (?:had |has )?(?:already )?(?:opened|eaten|bitten|drunk)|needle (?:hole|mark)s?',
    'geknoeid|gesaboteerd|(?:ver)?zegel\\S* ... (?:verbroken|kapot|open|los)|aangegeten|hap uit',
    'ch+ed ?(?:ch+a+d|kha+ni)|seal ... (?:t(?:oo|u)t|khul)\\S*|milawat|छेड़\\S*|सील ... (?:टूट|खुल)\\S*|मिलावट',
  ),
};

/** What harm the words may report, or null. */
export function harmIn(text: string): Harm | null {
  const plain = wordsOf(text).join(' ');
  return HARMS.find((harm) => CUES[harm].test(plain)) ?? null;
}

/** For a model. */
export const WHAT_HARM_IS = `A safety report says or suggests that a product made a person or a pet ill (illness), hurt someone (injury), \
caused or could cause an allergic reaction (allergy), held something that does not belong in it (foreign_object), had been opened or \
interfered with (tampering), or burned, sparked, smoked or gave a shock (fire). When in doubt, it is one. Goods that are only late, \
missing, broken or spoiled are not.`;
