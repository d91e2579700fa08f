export const safetyTemplates = {
  safety_received: {
    en: '{{shop}}: we are very sorry, and we take this seriously. A colleague has been alerted and will contact you. Please do not use the product, and keep it and its packaging. In an emergency, do not wait for us: call your local emergency number.',
    nl: '{{shop}}: dit spijt ons zeer en we nemen het serieus. Een collega is gewaarschuwd en neemt contact met u op. Gebruik het product niet en bewaar het met de verpakking. Wacht bij nood niet op ons, maar bel het alarmnummer.',
    hi: '{{shop}}: हमें बहुत खेद है और हम इसे गंभीरता से ले रहे हैं। हमारे सहकर्मी को सूचना दे दी गई है और वे आपसे संपर्क करेंगे। कृपया उत्पाद का इस्तेमाल न करें और उसे पैकेजिंग के साथ संभालकर रखें। आपात स्थिति में हमारा इंतज़ार न करें, आपातकालीन नंबर पर कॉल करें।',
  },
  safety_received_with_goods: {
    en: '{{shop}}: we are very sorry, and we take this seriously. A colleague has been alerted and will contact you. If you have more of the product, please do not use it. In an emergency, do not wait for us: call your local emergency number.',
    nl: '{{shop}}: dit spijt ons zeer en we nemen het serieus. Een collega is gewaarschuwd en neemt contact met u op. Hebt u meer van het product, gebruik dat dan niet. Wacht bij nood niet op ons, maar bel het alarmnummer.',
    hi: '{{shop}}: हमें बहुत खेद है और हम इसे गंभीरता से ले रहे हैं। हमारे सहकर्मी को सूचना दे दी गई है और वे आपसे संपर्क करेंगे। अगर आपके पास यह उत्पाद और है, तो कृपया उसका इस्तेमाल न करें। आपात स्थिति में हमारा इंतज़ार न करें, आपातकालीन नंबर पर कॉल करें।',
  },
  safety_restocked: {
    en: 'SAFETY REPORT {{reference}}: {{goods}} of order {{order}} was restocked before this was known. Take it off the shelf and keep it apart.',
  },
  safety_alert: {
    en: 'SAFETY REPORT {{reference}}: possible {{harm}}. {{about}} The customer wrote: "{{said}}" Open it, take it and contact them now.',
  },
  safety_escalated: {
    en: 'SAFETY REPORT {{reference}} (possible {{harm}}) has waited since {{since}}, and nobody has taken it.',
  },
  safety_more: { en: 'SAFETY REPORT {{reference}}: the customer has written more. Read it on the report.' },
  safety_unscreened: {
    en: 'The model has not answered for an hour, so only the rules have read some complaints and messages for harm. Read those that came in today.',
  },
  safety_taken: { en: 'Safety report {{reference}} was taken by {{who}}.' },
} as const;
