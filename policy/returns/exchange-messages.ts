export const exchangeTemplates = {
  exchange_on_its_way: {
    en: '{{shop}}: {{goods}} is on its way to {{store}}, and we expect it on {{date}}. We will tell you when it is there. {{difference}}',
    nl: '{{shop}}: {{goods}} is onderweg naar {{store}} en wordt {{date}} verwacht. U hoort van ons zodra het er is. {{difference}}',
    hi: '{{shop}}: {{goods}} {{store}} के रास्ते में है और {{date}} तक पहुँचने की उम्मीद है। पहुँचते ही हम आपको बताएँगे। {{difference}}',
  },
  exchange_delayed: {
    en: '{{shop}}: we are sorry, {{goods}} has not reached {{store}} yet. We are chasing it and will tell you when it is there.',
    nl: '{{shop}}: helaas is {{goods}} nog niet in {{store}} aangekomen. We gaan erachteraan en laten het u weten zodra het er is.',
    hi: '{{shop}}: हमें खेद है, {{goods}} अभी {{store}} नहीं पहुँचा है। हम पता कर रहे हैं और पहुँचते ही आपको बताएँगे।',
  },
  exchange_ready: {
    en: '{{shop}}: {{goods}} is ready at {{store}}. We hold it for you until {{until}}. Your reference is {{reference}}. {{difference}}',
    nl: '{{shop}}: {{goods}} ligt klaar in {{store}}. We houden het voor u apart tot {{until}}. Uw kenmerk is {{reference}}. {{difference}}',
    hi: '{{shop}}: {{goods}} {{store}} में तैयार है। हम इसे {{until}} तक आपके लिए रखेंगे। आपका संदर्भ {{reference}} है। {{difference}}',
  },
  hold_reminder: {
    en: '{{shop}}: a reminder that we hold {{goods}} for you at {{store}} until {{until}}.',
    nl: '{{shop}}: ter herinnering, {{goods}} ligt tot {{until}} voor u klaar in {{store}}.',
    hi: '{{shop}}: याद दिला दें कि {{goods}} {{store}} में {{until}} तक आपके लिए रखा है।',
  },
  difference_none: {
    en: 'There is no price difference.',
    nl: 'Er is geen prijsverschil.',
    hi: 'कीमत में कोई अंतर नहीं है।',
  },
  difference_due: { en: 'You pay {{amount}} more.', nl: 'U betaalt {{amount}} bij.', hi: 'आपको {{amount}} और देने होंगे।' },
  difference_back: {
    en: 'You get {{amount}} back.',
    nl: 'U krijgt {{amount}} terug.',
    hi: 'आपको {{amount}} वापस मिलेंगे।',
  },
  offer_hold_expired: {
    en: '{{shop}}: the hold on {{goods}} has expired. The {{amount}} for your return is still yours. Reply with a number:\n{{options}}\nIf we do not hear from you by {{until}}, you get {{fallback}}.',
    nl: '{{shop}}: de reservering van {{goods}} is verlopen. De {{amount}} van uw retour blijft van u. Antwoord met een cijfer:\n{{options}}\nHoren we voor {{until}} niets, dan krijgt u {{fallback}}.',
    hi: '{{shop}}: {{goods}} को रखने का समय समाप्त हो गया है। आपकी वापसी के {{amount}} आपके ही हैं। एक नंबर लिखकर जवाब दें:\n{{options}}\n{{until}} तक जवाब न मिलने पर आपको {{fallback}} मिलेगा।',
  },
  offer_no_stock: {
    en: '{{shop}}: we are sorry, we cannot supply {{goods}}. The {{amount}} for your return is still yours. Reply with a number:\n{{options}}\nIf we do not hear from you by {{until}}, you get {{fallback}}.',
    nl: '{{shop}}: helaas kunnen we {{goods}} niet leveren. De {{amount}} van uw retour blijft van u. Antwoord met een cijfer:\n{{options}}\nHoren we voor {{until}} niets, dan krijgt u {{fallback}}.',
    hi: '{{shop}}: हमें खेद है, हम {{goods}} नहीं दे सकते। आपकी वापसी के {{amount}} आपके ही हैं। एक नंबर लिखकर जवाब दें:\n{{options}}\n{{until}} तक जवाब न मिलने पर आपको {{fallback}} मिलेगा।',
  },
  option_store_credit: { en: 'store credit', nl: 'winkeltegoed', hi: 'स्टोर क्रेडिट' },
  option_refund: { en: 'a refund', nl: 'uw geld terug', hi: 'रिफ़ंड' },
  option_product: { en: '{{name}}. {{difference}}', nl: '{{name}}. {{difference}}', hi: '{{name}}। {{difference}}' },
  exchange_complete: {
    en: '{{shop}}: your exchange is complete. Enjoy {{goods}}.',
    nl: '{{shop}}: uw ruil is afgerond. Veel plezier met {{goods}}.',
    hi: '{{shop}}: आपका एक्सचेंज पूरा हो गया है। {{goods}} का आनंद लें।',
  },
  exchange_complete_refunded: {
    en: '{{shop}}: your exchange for {{goods}} is complete. For the price difference you have received {{tenders}}.',
    nl: '{{shop}}: uw ruil voor {{goods}} is afgerond. Voor het prijsverschil hebt u ontvangen: {{tenders}}.',
    hi: '{{shop}}: {{goods}} के लिए आपका एक्सचेंज पूरा हो गया है। कीमत के अंतर के लिए आपको मिले: {{tenders}}।',
  },

  transfer_requested: {
    en: 'Case {{reference}}: Send {{goods}} to {{store}} by {{date}}. The manifest is attached. If you cannot find the goods, say so.',
  },
  transfer_late: {
    en: 'Case {{reference}}: {{goods}} should have reached {{store}} on {{date}}. Send it, or report it as not found.',
  },
  hold_set_aside: { en: 'Case {{reference}}: set {{goods}} aside for the customer until {{until}}.' },
  hold_ended: { en: 'Case {{reference}}: {{goods}} is no longer held. Put it back on sale.' },
} as const;
