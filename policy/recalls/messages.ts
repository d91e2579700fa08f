export const recallTemplates = {
  recall_subject: {
    en: '{{shop}}: product recall, {{product}}',
    nl: '{{shop}}: terugroepactie {{product}}',
    hi: '{{shop}}: उत्पाद वापसी की सूचना, {{product}}',
  },
  recall_notice: {
    en: '{{shop}}: we are recalling {{product}}, which was on your order {{order}}. Please do not use it, and do not pass it on. The reason: {{reason}}',
    nl: '{{shop}}: we roepen {{product}} terug, dat op uw bestelling {{order}} stond. Gebruik het niet en geef het niet door. De reden: {{reason}}',
    hi: '{{shop}}: हम {{product}} वापस मंगा रहे हैं, जो आपके ऑर्डर {{order}} में था। कृपया इसका इस्तेमाल न करें और किसी को न दें। कारण: {{reason}}',
  },
  recall_lot: { en: 'It concerns lot {{lot}}.', nl: 'Het gaat om partij {{lot}}.', hi: 'यह लॉट {{lot}} के बारे में है।' },
  recall_lot_uncertain: {
    en: 'It concerns lot {{lot}}. We do not know which lot you had, so please check the pack.',
    nl: 'Het gaat om partij {{lot}}. We weten niet welke partij u had, dus kijk op de verpakking.',
    hi: 'यह लॉट {{lot}} के बारे में है। हमें नहीं पता कि आपको कौन-सा लॉट मिला था, इसलिए कृपया पैक पर देखें।',
  },
  recall_refund_follows: {
    en: 'We will write again about your refund.',
    nl: 'U hoort nog van ons over uw terugbetaling.',
    hi: 'रिफ़ंड के बारे में हम आपको फिर लिखेंगे।',
  },
  recall_paid: {
    en: '{{shop}}: for the recalled {{product}} of order {{order}}, you have received {{tenders}}. We are sorry.',
    nl: '{{shop}}: voor het teruggeroepen {{product}} van bestelling {{order}} hebt u ontvangen: {{tenders}}. Onze excuses.',
    hi: '{{shop}}: ऑर्डर {{order}} के वापस मंगाए गए {{product}} के लिए आपको मिले: {{tenders}}। हमें खेद है।',
  },
  recall_not_refunded: {
    en: '{{shop}}: we have not refunded the recalled {{product}} of order {{order}} automatically. Please still do not use it, and contact us or bring it to a store.',
    nl: '{{shop}}: we hebben het teruggeroepen {{product}} van bestelling {{order}} niet automatisch terugbetaald. Gebruik het nog steeds niet, en neem contact op of breng het naar een winkel.',
    hi: '{{shop}}: ऑर्डर {{order}} के वापस मंगाए गए {{product}} का रिफ़ंड अपने-आप नहीं हुआ है। कृपया इसका इस्तेमाल न करें, और हमसे संपर्क करें या इसे स्टोर पर लाएँ।',
  },
  recall_pull: {
    en: 'RECALL {{reference}} at {{location}}: take {{goods}} ({{sku}}) off every shelf and out of every open order now, and keep it apart. Stock on record, of all lots: {{on_hand}}. Then record how many you pulled. None can be sold before that.',
  },
  recall_sold_since: {
    en: 'RECALL {{reference}}: {{location}} has sold {{goods}} since its count. Look through every shelf again now, and correct the count.',
  },
  recall_pull_overdue: { en: 'RECALL {{recall}}: {{location}} has not yet said how much of {{goods}} it pulled.' },
  recall_recounted: {
    en: 'Recall {{reference}}: {{location}} pulled {{qty}} fewer of {{sku}} than it first counted. Your stock system has written them off, so add them back there.',
  },
  recall_hold_ended: {
    en: '{{goods}} was held for {{reference}}, and is recalled. Do not hand it over or send it. If it has been promised, agree on something else with the customer.',
  },
  recall_unreached: {
    en: 'Recall {{reference}}: buyers who were not reached: {{count}}. They have no email or phone on record, or the message did not arrive. Its page lists them. Put up a notice in the stores.',
  },
  recall_sales_missing: {
    en: 'Recall {{reference}}: your sales system did not give all its sales, so some buyers may not know. Check its connection and finish its import. Each buyer is warned once their sale comes in.',
  },
  recall_flagged: {
    en: 'Recall {{reference}}: {{count}} sales could not be processed, so their buyers may not know. Its page lists them.',
  },
} as const;
