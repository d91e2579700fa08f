import { isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js';

export const normaliseEmail = (email: string): string => email.trim().toLowerCase();

/** What WhatsApp gives in place of a number, for someone who has a username. */
export const isWhatsAppUser = (phone: string): boolean => /^[A-Z]{2}\.[\w.]{1,140}$/.test(phone);

/** E.164, reading a national number as one of the locale's country. Null if it cannot be a phone number. */
export function normalisePhone(phone: string, locale: string): string | null {
  if (isWhatsAppUser(phone)) return phone;
  const region = new Intl.Locale(locale).region ?? '';
  const parsed = parsePhoneNumberFromString(phone, isSupportedCountry(region) ? region : undefined);
  return parsed?.isPossible() ? parsed.number : null;
}

/** For one field that takes either. */
export const emailOrPhone = (text: string): { email?: string; phone?: string } =>
  text.includes('@') ? { email: text } : { phone: text };
