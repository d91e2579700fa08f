export const returnTemplates = {
  return_searching: {
    en: '{{shop}}: we could not confirm your purchase yet. A supervisor is looking for it and your return stays open. Your reference is {{reference}}.',
    nl: '{{shop}}: we konden uw aankoop nog niet bevestigen. Een leidinggevende zoekt verder en uw retour blijft open. Uw kenmerk is {{reference}}.',
    hi: '{{shop}}: हम अभी आपकी खरीद की पुष्टि नहीं कर पाए। एक सुपरवाइज़र इसे खोज रहे हैं और आपकी वापसी खुली है। आपका संदर्भ {{reference}} है।',
  },
  return_escalated: {
    en: '{{shop}}: a supervisor is reviewing your return. We will tell you as soon as it is decided. Your reference is {{reference}}.',
    nl: '{{shop}}: een leidinggevende bekijkt uw retour. U hoort van ons zodra er een besluit is. Uw kenmerk is {{reference}}.',
    hi: '{{shop}}: एक सुपरवाइज़र आपकी वापसी की समीक्षा कर रहे हैं। फ़ैसला होते ही हम आपको बताएँगे। आपका संदर्भ {{reference}} है।',
  },
  return_paid: {
    en: '{{shop}}: your return is complete. You have received {{tenders}}.',
    nl: '{{shop}}: uw retour is afgerond. U hebt ontvangen: {{tenders}}.',
    hi: '{{shop}}: आपकी वापसी पूरी हो गई है। आपको मिले: {{tenders}}।',
  },
  return_accepted_unpaid: {
    en: '{{shop}}: your return is complete. There is no further amount to pay back.',
    nl: '{{shop}}: uw retour is afgerond. Er is verder geen bedrag terug te betalen.',
    hi: '{{shop}}: आपकी वापसी पूरी हो गई है। लौटाने के लिए कोई और राशि नहीं है।',
  },
  return_rejected: {
    en: '{{shop}}: we are sorry, a supervisor could not accept your return {{reference}}. The goods remain yours.',
    nl: '{{shop}}: helaas kon een leidinggevende uw retour {{reference}} niet accepteren. De artikelen blijven van u.',
    hi: '{{shop}}: हमें खेद है, सुपरवाइज़र आपकी वापसी {{reference}} स्वीकार नहीं कर सके। सामान आपका ही रहेगा।',
  },
  return_expired: {
    en: '{{shop}}: we are sorry, your return {{reference}} was not decided in time. The goods remain yours; please contact us to take it up again.',
    nl: '{{shop}}: helaas is er niet op tijd over uw retour {{reference}} beslist. De artikelen blijven van u; neem contact op om het opnieuw te bekijken.',
    hi: '{{shop}}: हमें खेद है, आपकी वापसी {{reference}} पर समय पर फ़ैसला नहीं हो सका। सामान आपका ही रहेगा; दोबारा शुरू करने के लिए हमसे संपर्क करें।',
  },
  return_refused: {
    en: '{{shop}}: we could not take return {{reference}}, because these goods are already part of another return.',
    nl: '{{shop}}: we konden retour {{reference}} niet aannemen, omdat deze artikelen al bij een andere retour horen.',
    hi: '{{shop}}: हम वापसी {{reference}} नहीं ले सके, क्योंकि यह सामान पहले से किसी दूसरी वापसी में शामिल है।',
  },
  return_approval_to_pass_on: {
    en: 'Return {{reference}} was approved. Keep the goods, and tell the customer if they are still waiting.',
  },
  return_goods_to_hand_back: {
    en: 'Return {{reference}} has ended as {{outcome}}, with nothing paid. If the goods are with you, give them back to the customer.',
  },
} as const;
