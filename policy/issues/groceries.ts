import { wordsOf } from '../conversations/language/words.ts';

// Everyday groceries, each by its English, Hindi and Dutch names.

/** "One milk" can only be a pack of it. */
const BY_THE_PACK = [
  'milk doodh dudh दूध melk',
  'curd yogurt yoghurt dahi दही',
  'butter makhan makkhan मक्खन boter',
  'bread ब्रेड brood broden',
  'paneer panir पनीर',
  'cheese kaas',
  'ghee घी',
  'flour atta aata आटा meel bloem',
  'rice chawal chaval चावल rijst',
  'lentil lentils dal daal दाल linzen',
  'sugar cheeni chini shakkar चीनी suiker',
  'salt namak नमक zout',
  'oil tel तेल olie',
  'tea chai चाय thee',
  'coffee koffie',
  'juice sap',
  'water pani paani पानी',
  'chicken murgi kip',
  'spinach palak पालक spinazie',
  'coriander dhaniya dhania धनिया koriander',
  'soap sabun साबुन zeep',
].map(wordsOf);

/** "One egg" may be one of the six in a pack. */
const BY_THE_PIECE = [
  'egg eggs anda ande anday अंडा अंडे ei eieren',
  'potato potatoes aloo alu आलू aardappel aardappels aardappelen',
  'onion onions pyaz pyaaz pyaj kanda प्याज ui uien',
  'tomato tomatoes tamatar टमाटर tomaat tomaten',
  'banana bananas kela kele केला केले banaan bananen',
  'apple apples seb सेब appel appels',
  'mango mangoes aam आम',
  'orange oranges santra santre sinaasappel sinaasappels',
  'chilli chillies mirch mirchi मिर्च',
  'ginger adrak अदरक gember',
  'garlic lahsun lehsun लहसुन knoflook',
  'lemon lemons nimbu नींबू citroen citroenen',
  'okra bhindi भिंडी',
].map(wordsOf);

const namesIn = (groceries: string[][], words: readonly string[]): string[] =>
  groceries.filter((names) => names.some((name) => words.includes(name))).flat();

/** The other words for whatever groceries these words name. */
export const groceryWords = (words: readonly string[]): string[] => namesIn([...BY_THE_PACK, ...BY_THE_PIECE], words);

export function soldBy(words: readonly string[]): 'piece' | 'pack' | null {
  if (namesIn(BY_THE_PIECE, words).length > 0) return 'piece';
  return namesIn(BY_THE_PACK, words).length > 0 ? 'pack' : null;
}
