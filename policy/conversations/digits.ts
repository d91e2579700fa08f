const RATING_WORDS = ['one', 'two', 'three', 'four', 'five'];
const RATING =
  /^(?:(?:i(?:'d| would)? )?(?:give|rate) (?:it|you) )?(?:a )?([1-5]|one|two|three|four|five)(?: ?(?:\/|out of) ?5)?(?: stars?)?(?:[,.! ]+thank(?:s| you))?[.! ]*$/;

/** From 1 to 5, or null if the message is anything more than a rating. */
export function readRating(text: string): number | null {
  const said = RATING.exec(text.normalize('NFKC').trim().toLowerCase())?.[1];
  return said ? Number(said) || RATING_WORDS.indexOf(said) + 1 : null;
}

/** Six digits that stand alone, and are not an order number or part of a sum, a phone number or an address. */
export function readCode(text: string): string | null {
  if (/\b(?:order|receipt|invoice|bestel\w*|bon)\b|ऑर्डर/iu.test(text) && !/\b(?:code|otp)\b|कोड/iu.test(text))
    return null;
  const found = /(?<![\w#@+.\p{Sc}-]|\d[ ,]|order |order number )(\d{3})[ -]?(\d{3})(?![\w@-]|[ .,]\d)/iu.exec(
    text.normalize('NFKC'),
  );
  return found && `${found[1]}${found[2]}`;
}

export const withoutCode = (text: string): string =>
  text.normalize('NFKC').replaceAll(/(?<![\w#])\d{3}[ -]?\d{3}(?!\w)/g, '••••••');
