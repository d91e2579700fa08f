export const substitutionTemplates = {
  substitution_question: {
    en: '{{shop}}: sorry, {{goods}} is out of stock. What would you like instead? Reply with one number:\n{{options}}\nWithout a reply in {{minutes}} min we leave it out, and you do not pay for it.',
    nl: '{{shop}}: helaas is {{goods}} niet op voorraad. Wat wilt u in plaats daarvan? Antwoord met één cijfer:\n{{options}}\nZonder antwoord binnen {{minutes}} min laten we het weg en betaalt u er niet voor.',
    hi: '{{shop}}: माफ़ कीजिए, {{goods}} स्टॉक में नहीं है। इसकी जगह आप क्या लेना चाहेंगे? एक नंबर लिखकर जवाब दें:\n{{options}}\n{{minutes}} मिनट में जवाब न मिलने पर हम इसे हटा देंगे और इसके पैसे नहीं लगेंगे।',
  },
  substitution_question_again: {
    en: '{{shop}}: sorry, {{gone}} has just run out too. Would you like something else instead of {{goods}}? Reply with one number:\n{{options}}\nWithout a reply in {{minutes}} min we leave it out, and you do not pay for it.',
    nl: '{{shop}}: helaas is {{gone}} nu ook op. Wilt u iets anders in plaats van {{goods}}? Antwoord met één cijfer:\n{{options}}\nZonder antwoord binnen {{minutes}} min laten we het weg en betaalt u er niet voor.',
    hi: '{{shop}}: माफ़ कीजिए, {{gone}} भी अभी खत्म हो गया। {{goods}} की जगह कुछ और लेना चाहेंगे? एक नंबर लिखकर जवाब दें:\n{{options}}\n{{minutes}} मिनट में जवाब न मिलने पर हम इसे हटा देंगे और इसके पैसे नहीं लगेंगे।',
  },
  substitution_reminder: {
    en: '{{shop}}: we still need your choice for {{goods}}, or we will leave it out:\n{{options}}',
    nl: '{{shop}}: we wachten nog op uw keuze voor {{goods}}, anders laten we het weg:\n{{options}}',
    hi: '{{shop}}: {{goods}} के लिए हमें अब भी आपके जवाब का इंतज़ार है, वरना हम इसे हटा देंगे:\n{{options}}',
  },
  option_swap: {
    en: '{{name}} — {{price}}. {{why}}',
    nl: '{{name}} — {{price}}. {{why}}',
    hi: '{{name}} — {{price}}। {{why}}',
  },
  option_skip: {
    en: 'Skip it — you do not pay for it',
    nl: 'Overslaan — u betaalt er niet voor',
    hi: 'छोड़ दें — इसके पैसे नहीं लगेंगे',
  },
  swap_same_price: { en: 'no price difference', nl: 'geen prijsverschil', hi: 'कीमत में कोई अंतर नहीं' },
  swap_cheaper: { en: 'you pay {{amount}} less', nl: 'u betaalt {{amount}} minder', hi: 'आपके {{amount}} कम लगेंगे' },
  swap_dearer: {
    en: 'you pay {{amount}} more',
    nl: 'u betaalt {{amount}} meer',
    hi: '{{amount}} ज़्यादा देने होंगे',
  },
  swap_absorbed: {
    en: '{{amount}} more, which we pay',
    nl: '{{amount}} duurder, op onze kosten',
    hi: '{{amount}} महँगा, जो हम भरेंगे',
  },
  why_same_pack: { en: 'Same pack size', nl: 'Even grote verpakking', hi: 'उतना ही बड़ा पैक' },
  why_larger_pack: { en: 'Larger pack', nl: 'Grotere verpakking', hi: 'बड़ा पैक' },
  why_smaller_pack: { en: 'Smaller pack', nl: 'Kleinere verpakking', hi: 'छोटा पैक' },

  substitution_swapped: {
    en: '{{shop}}: we are sending {{substitute}} instead of {{goods}}. {{money}}',
    nl: '{{shop}}: we sturen {{substitute}} in plaats van {{goods}}. {{money}}',
    hi: '{{shop}}: हम {{goods}} की जगह {{substitute}} भेज रहे हैं। {{money}}',
  },
  substitution_skipped: {
    en: '{{shop}}: sorry, {{goods}} is out of stock, and we have left it out of your order. {{money}}',
    nl: '{{shop}}: helaas is {{goods}} niet op voorraad en hebben we het uit uw bestelling gelaten. {{money}}',
    hi: '{{shop}}: माफ़ कीजिए, {{goods}} स्टॉक में नहीं है, इसलिए हमने इसे आपके ऑर्डर से हटा दिया है। {{money}}',
  },
  substitution_unanswered: {
    en: '{{shop}}: we did not get your choice in time, so we have left {{goods}} out of your order. {{money}}',
    nl: '{{shop}}: we kregen uw keuze niet op tijd en hebben {{goods}} uit uw bestelling gelaten. {{money}}',
    hi: '{{shop}}: आपका जवाब समय पर नहीं मिला, इसलिए हमने {{goods}} आपके ऑर्डर से हटा दिया है। {{money}}',
  },
  substitution_choice_gone: {
    en: '{{shop}}: sorry, we can no longer send what you chose, so we have left {{goods}} out of your order. {{money}}',
    nl: '{{shop}}: helaas kunnen we uw keuze niet meer sturen en hebben we {{goods}} uit uw bestelling gelaten. {{money}}',
    hi: '{{shop}}: माफ़ कीजिए, आपकी चुनी हुई चीज़ अब नहीं भेजी जा सकती, इसलिए हमने {{goods}} आपके ऑर्डर से हटा दिया है। {{money}}',
  },
  substitution_moot: {
    en: '{{shop}}: we are sending nothing in place of {{goods}}, because it has since been taken off your order.',
    nl: '{{shop}}: we sturen niets in plaats van {{goods}}, omdat het inmiddels van uw bestelling is gehaald.',
    hi: '{{shop}}: हम {{goods}} की जगह कुछ नहीं भेज रहे, क्योंकि यह अब आपके ऑर्डर से हट चुका है।',
  },
  money_unchanged: {
    en: 'Your total stays the same.',
    nl: 'Uw totaal blijft gelijk.',
    hi: 'आपकी कुल राशि वही रहेगी।',
  },
  money_undecided: {
    en: 'You have another request open for it. Once that has ended, we will tell you what we owe you.',
    nl: 'U hebt hiervoor nog een ander verzoek lopen. Zodra dat is afgerond, hoort u wat u van ons tegoed hebt.',
    hi: 'इसके लिए आपका एक और अनुरोध अभी खुला है। उसके पूरा होते ही हम बताएँगे कि आपको कितना लौटाना है।',
  },
  money_refund_coming: {
    en: 'We owe you {{amount}}, and will tell you when it is refunded.',
    nl: 'U krijgt {{amount}} van ons terug en hoort het zodra dat is gebeurd.',
    hi: 'हमें आपको {{amount}} लौटाने हैं; रिफ़ंड होते ही हम बताएँगे।',
  },
  money_reduction_coming: {
    en: 'Your total falls by {{amount}} once our manager confirms it. If you have paid by then, you get it back.',
    nl: 'Uw totaal daalt met {{amount}} zodra onze manager dat bevestigt. Hebt u dan al betaald, dan krijgt u het terug.',
    hi: 'मैनेजर की पुष्टि के बाद आपकी कुल राशि {{amount}} कम हो जाएगी। तब तक भुगतान हो चुका हो, तो यह राशि लौटा दी जाएगी।',
  },
  money_charge_coming: {
    en: 'We will confirm the extra {{amount}} before you are asked to pay it.',
    nl: 'We bevestigen de extra {{amount}} voordat u die hoeft te betalen.',
    hi: 'अतिरिक्त {{amount}} माँगने से पहले हम इसकी पुष्टि करेंगे।',
  },
  substitution_paid: {
    en: '{{shop}}: for {{goods}} you have received {{tenders}}.',
    nl: '{{shop}}: voor {{goods}} hebt u ontvangen: {{tenders}}.',
    hi: '{{shop}}: {{goods}} के लिए आपको मिले: {{tenders}}।',
  },
  substitution_paid_with_due: {
    en: '{{shop}}: for {{goods}} you have received {{tenders}}. You now pay {{due}} at the door.',
    nl: '{{shop}}: voor {{goods}} hebt u ontvangen: {{tenders}}. U betaalt nu {{due}} aan de deur.',
    hi: '{{shop}}: {{goods}} के लिए आपको मिले: {{tenders}}। अब डिलीवरी पर {{due}} देने हैं।',
  },
  substitution_made_good: {
    en: '{{shop}}: our manager has recorded that {{goods}} was made good in another way. If that is not so, please contact us with reference {{reference}}.',
    nl: '{{shop}}: volgens onze manager is {{goods}} op een andere manier vergoed. Klopt dat niet, neem dan contact op met kenmerk {{reference}}.',
    hi: '{{shop}}: हमारे मैनेजर के अनुसार {{goods}} की भरपाई दूसरे तरीके से हो गई है। ऐसा न हो, तो संदर्भ {{reference}} के साथ हमसे संपर्क करें।',
  },
  substitution_charged: {
    en: '{{shop}}: {{substitute}} costs {{amount}} more, as you agreed. You now pay {{due}} at the door.',
    nl: '{{shop}}: {{substitute}} kost {{amount}} meer, zoals afgesproken. U betaalt nu {{due}} aan de deur.',
    hi: '{{shop}}: आपकी सहमति के अनुसार {{substitute}} के {{amount}} ज़्यादा लगेंगे। अब डिलीवरी पर {{due}} देने हैं।',
  },
  substitution_not_charged: {
    en: '{{shop}}: you pay nothing extra for {{substitute}} after all.',
    nl: '{{shop}}: u betaalt toch niets extra voor {{substitute}}.',
    hi: '{{shop}}: {{substitute}} के लिए आपको कुछ भी अतिरिक्त नहीं देना है।',
  },

  picker_swap: { en: 'Order {{order_id}}: SWAP {{goods}} for {{substitute}}.' },
  picker_skip: { en: 'Order {{order_id}}: SKIP {{goods}}.' },
  picker_later_report: {
    en: 'Order {{order_id}}: your new report of {{goods}} is with the manager. Leave out what you cannot find.',
  },
} as const;
