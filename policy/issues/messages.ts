/** A batch serves many customers, so each message names its order and not the case. */
export const issueTemplates = {
  issue_subject: {
    en: '{{shop}}: your order {{order}}',
    nl: '{{shop}}: uw bestelling {{order}}',
    hi: '{{shop}}: आपका ऑर्डर {{order}}',
  },
  issue_received: {
    en: '{{shop}}: we are sorry that something went wrong with order {{order}}. We have your report, and will answer once a colleague has looked at it.',
    nl: '{{shop}}: het spijt ons dat er iets misging met bestelling {{order}}. We hebben uw melding en antwoorden zodra een collega ernaar heeft gekeken.',
    hi: '{{shop}}: हमें खेद है कि ऑर्डर {{order}} में गड़बड़ी हुई। आपकी शिकायत हमें मिल गई है और जाँच होते ही हम आपको जवाब देंगे।',
  },
  issue_delayed: {
    en: '{{shop}}: your report about order {{order}} is taking us longer than it should. It is still open, and you will hear from us.',
    nl: '{{shop}}: uw melding over bestelling {{order}} duurt langer dan de bedoeling is. Ze staat nog open en u hoort van ons.',
    hi: '{{shop}}: ऑर्डर {{order}} की आपकी शिकायत में हमें ज़्यादा समय लग रहा है। शिकायत अभी खुली है और हम आपको जवाब देंगे।',
  },
  issue_paid: {
    en: '{{shop}}: we are sorry about order {{order}}. You have received {{tenders}}.',
    nl: '{{shop}}: onze excuses voor bestelling {{order}}. U hebt ontvangen: {{tenders}}.',
    hi: '{{shop}}: ऑर्डर {{order}} के लिए हमें खेद है। आपको मिले: {{tenders}}।',
  },
  issue_replaced: {
    en: '{{shop}}: we are sorry about order {{order}}. We are sending you {{goods}} again, at no charge.',
    nl: '{{shop}}: onze excuses voor bestelling {{order}}. We sturen u kosteloos opnieuw: {{goods}}.',
    hi: '{{shop}}: ऑर्डर {{order}} के लिए हमें खेद है। हम आपको {{goods}} बिना किसी शुल्क के दोबारा भेज रहे हैं।',
  },
  issue_linked: {
    en: '{{shop}}: your new report about order {{order}} is about the same thing as your earlier one, so our answer to that one covers both.',
    nl: '{{shop}}: uw nieuwe melding over bestelling {{order}} gaat over hetzelfde als uw eerdere, dus ons antwoord daarop geldt voor beide.',
    hi: '{{shop}}: ऑर्डर {{order}} की आपकी नई शिकायत पहले वाली शिकायत के ही बारे में है, इसलिए उसका जवाब दोनों पर लागू है।',
  },
  issue_declined_already_made_good: {
    en: '{{shop}}: we are sorry about order {{order}}. We had already refunded, credited or replaced this, so nothing further is due.',
    nl: '{{shop}}: onze excuses voor bestelling {{order}}. We hadden dit al terugbetaald, vergoed of vervangen, dus er volgt niets meer.',
    hi: '{{shop}}: ऑर्डर {{order}} के लिए हमें खेद है। इसका रिफ़ंड, क्रेडिट या बदला हुआ सामान पहले ही दिया जा चुका है, इसलिए अब कुछ बाकी नहीं है।',
  },
  issue_declined_on_time: {
    en: '{{shop}}: our records show that order {{order}} arrived within the promised time, so we cannot offer a credit for it. We are sorry that you had to wait.',
    nl: '{{shop}}: volgens onze gegevens is bestelling {{order}} binnen de beloofde tijd bezorgd, dus we kunnen geen tegoed geven. Het spijt ons dat u moest wachten.',
    hi: '{{shop}}: हमारे रिकॉर्ड के अनुसार ऑर्डर {{order}} तय समय के भीतर पहुँचा था, इसलिए हम इसके लिए क्रेडिट नहीं दे सकते। आपको इंतज़ार करना पड़ा, इसका हमें खेद है।',
  },
  issue_declined_unclear: {
    en: '{{shop}}: we have read your report about order {{order}}, and could not match it to an item that we can refund or replace. If an item was affected, please tell us which, and what was wrong.',
    nl: '{{shop}}: we hebben uw melding over bestelling {{order}} gelezen, maar vonden geen artikel dat we kunnen terugbetalen of vervangen. Gaat het om een artikel, laat ons dan weten welk en wat er mis was.',
    hi: '{{shop}}: हमने ऑर्डर {{order}} की आपकी शिकायत पढ़ी, पर उसमें ऐसा कोई सामान नहीं मिला जिसका रिफ़ंड या बदलाव हो सके। अगर किसी सामान में दिक्कत थी, तो कृपया बताएँ कि कौन-सा और क्या दिक्कत थी।',
  },
  issue_declined_nothing_collected: {
    en: '{{shop}}: we are sorry about order {{order}}. We hold no payment for it that is left to refund.',
    nl: '{{shop}}: onze excuses voor bestelling {{order}}. Er is geen betaling meer over die we kunnen terugstorten.',
    hi: '{{shop}}: ऑर्डर {{order}} के लिए हमें खेद है। इस ऑर्डर का कोई भुगतान हमारे पास बाकी नहीं है जिसे लौटाया जा सके।',
  },
  issue_declined_policy: {
    en: '{{shop}}: we are sorry about order {{order}}. Our policy gives no refund or credit for what you reported. If you have a photo or more to tell us, please send it.',
    nl: '{{shop}}: onze excuses voor bestelling {{order}}. Ons beleid kent voor uw melding geen terugbetaling of tegoed. Hebt u een foto of meer informatie, stuur die dan gerust.',
    hi: '{{shop}}: ऑर्डर {{order}} के लिए हमें खेद है। आपकी बताई बात पर हमारी नीति में रिफ़ंड या क्रेडिट नहीं मिलता। आपके पास फ़ोटो या और जानकारी हो, तो कृपया भेजें।',
  },
  issue_rejected: {
    en: '{{shop}}: a supervisor has checked your report against our record of order {{order}}, and we are sorry that we cannot offer a refund or credit. If you have a photo or more to tell us, we will look again.',
    nl: '{{shop}}: een leidinggevende heeft uw melding vergeleken met onze gegevens van bestelling {{order}}. Helaas kunnen we niets terugbetalen of vergoeden. Hebt u een foto of meer informatie, dan kijken we opnieuw.',
    hi: '{{shop}}: एक सुपरवाइज़र ने आपकी शिकायत को ऑर्डर {{order}} के हमारे रिकॉर्ड से मिलाया है। हमें खेद है कि हम रिफ़ंड या क्रेडिट नहीं दे सकते। आपके पास फ़ोटो या और जानकारी हो, तो कृपया भेजें।',
  },

  issue_fix_list_subject: { en: 'Fix list for {{location}}, {{date}}' },
  issue_fix_list: { en: 'Fix list for {{location}}, {{date}}. {{summary}}\n{{fixes}}' },
  issue_no_pattern: {
    en: 'Fix list for {{location}}, {{date}}. {{summary}} No picker, station, SKU, lot, supplier or hour stands out from chance.',
  },
  issues_waiting: {
    en: 'Complaints at {{location}} that no batch has taken: {{count}}. Their customers are waiting for an answer. Run an issue batch now, and see that the policy has a daily time in issues.at.',
  },
  issue_entries_flagged: {
    en: 'Issue batch {{reference}}: {{count}} of its issues could not be processed. They need a manual look, and stay open for the next batch.',
  },
} as const;
