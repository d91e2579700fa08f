/** For a channel whose replies nobody reads. `ASKS` says which wording stands in for which. */
export const oneWayTemplates = {
  use_page: {
    en: 'We cannot read answers to this message, so please use this page:',
    nl: 'Antwoorden op dit bericht kunnen we niet lezen. Gebruik daarom deze pagina:',
    hi: 'इस संदेश के जवाब हम नहीं पढ़ सकते, इसलिए कृपया इस पेज का इस्तेमाल करें:',
  },
  nothing: { en: '' },

  substitution_question_by_link: {
    en: '{{shop}}: sorry, {{goods}} is out of stock. What would you like instead?\n{{options}}\nWithout your choice in {{minutes}} min we leave it out, and you do not pay for it.',
    nl: '{{shop}}: helaas is {{goods}} niet op voorraad. Wat wilt u in plaats daarvan?\n{{options}}\nZonder uw keuze binnen {{minutes}} min laten we het weg en betaalt u er niet voor.',
    hi: '{{shop}}: माफ़ कीजिए, {{goods}} स्टॉक में नहीं है। इसकी जगह आप क्या लेना चाहेंगे?\n{{options}}\n{{minutes}} मिनट में न चुनने पर हम इसे हटा देंगे और इसके पैसे नहीं लगेंगे।',
  },
  substitution_question_again_by_link: {
    en: '{{shop}}: sorry, {{gone}} has just run out too. Would you like something else instead of {{goods}}?\n{{options}}\nWithout your choice in {{minutes}} min we leave it out, and you do not pay for it.',
    nl: '{{shop}}: helaas is {{gone}} nu ook op. Wilt u iets anders in plaats van {{goods}}?\n{{options}}\nZonder uw keuze binnen {{minutes}} min laten we het weg en betaalt u er niet voor.',
    hi: '{{shop}}: माफ़ कीजिए, {{gone}} भी अभी खत्म हो गया। {{goods}} की जगह कुछ और लेना चाहेंगे?\n{{options}}\n{{minutes}} मिनट में न चुनने पर हम इसे हटा देंगे और इसके पैसे नहीं लगेंगे।',
  },
  offer_hold_expired_by_link: {
    en: '{{shop}}: the hold on {{goods}} has expired. The {{amount}} for your return is still yours. Please choose:\n{{options}}\nWithout your choice by {{until}}, you get {{fallback}}.',
    nl: '{{shop}}: de reservering van {{goods}} is verlopen. De {{amount}} van uw retour blijft van u. Maak uw keuze:\n{{options}}\nZonder uw keuze voor {{until}} krijgt u {{fallback}}.',
    hi: '{{shop}}: {{goods}} को रखने का समय समाप्त हो गया है। आपकी वापसी के {{amount}} आपके ही हैं। कृपया चुनें:\n{{options}}\n{{until}} तक न चुनने पर आपको {{fallback}} मिलेगा।',
  },
  offer_no_stock_by_link: {
    en: '{{shop}}: we are sorry, we cannot supply {{goods}}. The {{amount}} for your return is still yours. Please choose:\n{{options}}\nWithout your choice by {{until}}, you get {{fallback}}.',
    nl: '{{shop}}: helaas kunnen we {{goods}} niet leveren. De {{amount}} van uw retour blijft van u. Maak uw keuze:\n{{options}}\nZonder uw keuze voor {{until}} krijgt u {{fallback}}.',
    hi: '{{shop}}: हमें खेद है, हम {{goods}} नहीं दे सकते। आपकी वापसी के {{amount}} आपके ही हैं। कृपया चुनें:\n{{options}}\n{{until}} तक न चुनने पर आपको {{fallback}} मिलेगा।',
  },
  answer_unclear_by_link: {
    en: '{{shop}}: sorry, we did not understand that. Please choose one:\n{{options}}',
    nl: '{{shop}}: sorry, dat begrepen we niet. Kies er één:\n{{options}}',
    hi: '{{shop}}: माफ़ कीजिए, हम समझ नहीं पाए। कृपया एक चुनें:\n{{options}}',
  },
  confirm_question_by_link: {
    en: 'Please confirm:\n{{writes}}\nShall I go ahead, yes or no?',
    nl: 'Wilt u dit bevestigen:\n{{writes}}\nZal ik dit doen, ja of nee?',
    hi: 'कृपया पुष्टि करें:\n{{writes}}\nक्या मैं आगे बढ़ूँ, हाँ या नहीं?',
  },
  ask_rating_by_link: {
    en: 'How did we do, from 1 (poor) to 5 (excellent)?',
    nl: 'Hoe hebben we het gedaan, van 1 (slecht) tot 5 (uitstekend)?',
    hi: '1 (खराब) से 5 (बेहतरीन) तक, हमारी सेवा कैसी रही?',
  },

  late_may_cancel_by_link: {
    en: 'If you would rather not wait, you can cancel your order.',
    nl: 'Wilt u niet wachten, dan kunt u uw bestelling annuleren.',
    hi: 'इंतज़ार न करना चाहें तो आप अपना ऑर्डर रद्द कर सकते हैं।',
  },
  late_may_cancel_no_link: {
    en: 'If you would rather not wait, contact our customer service and quote {{reference}}.',
    nl: 'Wilt u niet wachten, neem dan contact op met onze klantenservice en noem {{reference}}.',
    hi: 'इंतज़ार न करना चाहें तो संदर्भ {{reference}} के साथ हमारी ग्राहक सेवा से संपर्क करें।',
  },
  late_cancel_unclear_by_link: {
    en: '{{shop}}: your order is still coming, and we have shown your message to our staff. You can still cancel the whole order.',
    nl: '{{shop}}: uw bestelling komt nog, en we hebben uw bericht aan onze medewerkers doorgegeven. U kunt de hele bestelling nog annuleren.',
    hi: '{{shop}}: आपका ऑर्डर अभी भी आ रहा है, और हमने आपका संदेश अपने कर्मचारियों को दिखा दिया है। आप अब भी पूरा ऑर्डर रद्द कर सकते हैं।',
  },
  use_customer_service: {
    en: 'We cannot read answers to this message, so please contact our customer service.',
    nl: 'Antwoorden op dit bericht kunnen we niet lezen. Neem daarom contact op met onze klantenservice.',
    hi: 'इस संदेश के जवाब हम नहीं पढ़ सकते, इसलिए कृपया हमारी ग्राहक सेवा से संपर्क करें।',
  },
} as const;
