import { wordsOf } from '../conversations/language/words.ts';

// Words of a complaint by what they can mean for its amount, in English, Hinglish, Hindi and Dutch. Hindi is in the
// spelling of `plainWords`. A word that is in no list may mean anything, so leaving one out only costs a person's look.

const setOf = (words: string): ReadonlySet<string> => new Set(wordsOf(words));

export const NUMBERS: ReadonlyMap<string, number> = new Map(
  [
    'one single ek एक',
    'two twee',
    'three teen तीन drie',
    'four char chaar चार vier',
    'five paanch panch पांच पाँच vijf',
    'six chhe छह zes',
    'seven saat zeven',
    'eight aath acht',
    'nine negen',
    'ten das tien',
  ].flatMap((words, index) => wordsOf(words).map((word) => [word, index + 1] as const)),
);

/** Numbers only right before goods or their pack: "do" is also a verb, and "a" an article. */
export const NUMBERS_BEFORE_GOODS: ReadonlyMap<string, number> = new Map([
  ...wordsOf('a an een').map((word) => [word, 1] as const),
  ...wordsOf('do दो').map((word) => [word, 2] as const),
]);

export const ALL = setOf('all every sab sabhi saare sare saari सब सभी सारे alle allemaal');
export const BOTH = setOf('both dono donon दोनों beide allebei');

export const TIME_UNITS = setOf(`min mins minute minutes hour hours hr hrs day days week weeks am pm baje ghanta ghante
  din मिनट घंटे दिन minuten uur dag dagen`);

/** What the order counts, even where it holds several pieces. */
export const OUTER_PACKS = setOf(`pack packs packet packets pkt pkts box boxes tray trays carton cartons bag bags unit
  units dabba dabbe पैकेट pak pakken pakje pakjes doos dozen doosje doosjes zak zakken zakje`);
export const PACKS = new Set([
  ...OUTER_PACKS,
  ...wordsOf(`bottle bottles can cans tin tins jar jars cup cups tub tubs pouch pouches loaf loaves botal बोतल fles flessen
    blik blikje blikjes pot potten potje beker bekers bakje bakjes`),
]);
export const ONE_PACK = setOf('pack packet pkt box tray carton unit bottle tin jar cup tub pouch loaf pak fles pot');

/** What the whole order came in. */
export const WRAPPING = setOf('bag box parcel package packaging thaili tas doos pakket krat');

/** They say that less is meant than all, and not how much. */
export const SOME = setOf(`some few couple several many most mostly half quarter third part partly partially bit piece
  slice slices percent dozen another second kuch kuchh thoda thode thodi aadha adha aadhe aadhi adhe paav darjan कुछ आधा
  आधे थोड़ा paar enkele sommige meeste helft deel deels gedeeltelijk aantal tweede`);

/** They say that there is a shortfall, which a figure must then give. */
export const SHORTFALL = setOf(`only short less fewer underweight weigh weighs weighed sirf kam alleen slechts weinig
  minder weegt woog`);

/** They stand for goods without naming a line. */
export const GROUPS = setOf(`everything rest other others else remaining item items things stuff products groceries veg
  veggies vegetable vegetables greens fruit fruits dairy meat snacks drinks frozen baaki baki saman samaan sabzi sabji
  sabziyan phal सामान बाकी सब्ज़ी सब्जी फल alles andere overige boodschappen producten artikelen groente groenten zuivel`);

export const NEGATIONS = setOf('not no never nahi niet geen nooit');
export const ALSO = setOf('too also same likewise bhi भी ook');
export const PRONOUNS = setOf('it they them ye yeh wo woh vo het ze hij die');

/** A stretch with one of these is a remark, and no entry in a list of goods. */
export const SPEAKING = setOf('i we you please refund kindly aap mujhe hum maine karo kijiye ik wij we jullie graag');

/** "Refund it" and "could not use it" bear a complaint out. */
export const CONSEQUENCES =
  setOf(`refund replace return send need throw threw thrown use eat drink cook sort fix resolve
  check charged wapas vapas chahiye terug terugbetalen`);

/** All that an entry in a list holds, besides its goods and their quantity. */
export const LISTING = setOf('the my our a an of x mera meri mere ka ki ke de het een mijn also too bhi भी ook');

/** They name no goods, give no quantity, and put nothing in another time or in doubt. */
export const EVERYDAY = new Set([
  ...PRONOUNS,
  ...SPEAKING,
  ...LISTING,
  ...CONSEQUENCES,
  ...wordsOf(`me us your this that these those there here which what why where how when who is are was were be been being
    am has have had having do does did done can could will would not no never nothing none and or but so as at by for
    from in into inside on out to up with again still yet even just already very really totally completely fully badly
    absolutely clearly quite such now today todays tonight morning afternoon evening night time
    order ordered orders ordering bought buy buying paid pay charged billed bill invoice receipt asked get got getting
    give gave given send sent sending receive received deliver delivered delivery come came arrive arrived arrival bring
    brought pack packed packing include included find found left open opened opening check checked see seen look looks
    looked taste tastes tasted seal sealed lid cap cover sign date past gone went turned off bad whole entire product
    condition state use used usable unusable eat drink edible inedible throw threw thrown away
    money amount back return replace replacement refunded credit want need needed help sort fix resolve issue problem
    complaint asap soon immediately urgent urgently photo photos picture pic image attached hi hello hey dear sir madam
    mam team thanks thank sorry regards unfortunately sadly service experience app rider driver guys customer
    poor worst terrible horrible awful pathetic disgusting disappointed disappointing unacceptable unhappy upset ridiculous
    said told ever oh ugh people boy person partner weird strange funny odd cook empty reached
    main mein me mai hamara hamare humne apne aapne aapka tumne ko se pe par to toh hi ho hua hue hui hota gaya gayi gaye
    gya gyi gye raha rahi rahe rha rhi hai tha the nahi aaya aa mila mil nikla nikli nikle bheja bheji bheje bhej bhejo diya
    diye di de do dijiye dedo kar kare karein kiya kiye kia kardo mangaya mangaye mangayi mangwaya liya liye lekin aur
    abhi tak aaj subah ekdum bilkul bahut bohot bht pura poora puri poori pure kya kyu kyun kaha kahan ab andar wala wali
    wale isme usme paisa paise wapas vapas chahiye jaldi bhai bhaiya ji yaar namaste bekar bakwas ghatiya phat fat dab reh
    bhool bhul jagah badle laga lagi lage dekho dekhiye
    मेरा मेरे मेरी मुझे में का की के को से ही हो हुआ हुए हुई गया गए गई निकला निकले ऑर्डर कृपया पैसे वापस रिफंड करो करें आज जगह
    mij ons onze u uw je er dit dat deze is zijn was waren heb hebt heeft hebben had werd wordt zat zit zaten zitten kwam
    kwamen kreeg niet geen nooit niets en maar wel al nog weer helemaal compleet volledig erg heel echt helaas vandaag
    vanochtend vanavond in op bij van voor uit aan met om te over meer datum vers plaats erbij erin besteld bestelling
    betaald geleverd bezorgd meegeleverd aangekomen aankomst levering bezorging bon geld terug terugbetalen wil kunnen kunt
    sturen nieuwe hallo hoi beste goedemiddag goedemorgen bedankt dank groet groeten alstublieft aub jammer foto verpakking`),
  ...ALSO,
  ...PACKS,
  ...WRAPPING,
  ...TIME_UNITS,
]);
