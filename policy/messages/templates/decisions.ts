/** Why a request was refused, left to lapse or lowered. */
export const decisionTemplates = {
  about_decision: {
    en: '{{shop}}, about your request {{reference}}:',
    nl: '{{shop}}, over uw aanvraag {{reference}}:',
    hi: '{{shop}}, आपके अनुरोध {{reference}} के बारे में:',
  },
  decision_words: {
    en: 'Our colleague writes: “{{words}}”',
    nl: 'Onze collega schrijft: “{{words}}”',
    hi: 'हमारे सहकर्मी ने लिखा है: “{{words}}”',
  },
  decision_lowered: {
    en: 'A supervisor approved {{amount}} instead of {{asked}}.',
    nl: 'Een leidinggevende heeft {{amount}} goedgekeurd in plaats van {{asked}}.',
    hi: 'सुपरवाइज़र ने {{asked}} की जगह {{amount}} मंज़ूर किए हैं।',
  },
  decision_amount_set: {
    en: 'A supervisor set the amount at {{amount}}.',
    nl: 'Een leidinggevende heeft het bedrag op {{amount}} gesteld.',
    hi: 'सुपरवाइज़र ने राशि {{amount}} तय की है।',
  },
  decision_rest_made_good: {
    en: 'They have recorded that the rest was made good in another way.',
    nl: 'Volgens onze gegevens is de rest op een andere manier vergoed.',
    hi: 'उनके अनुसार बाकी की भरपाई दूसरे तरीके से हो गई है।',
  },
  decision_lapsed: {
    en: 'It needed our approval by {{deadline}}, and nobody here decided in time.',
    nl: 'Er was uiterlijk {{deadline}} goedkeuring nodig, en niemand van ons heeft op tijd beslist.',
    hi: 'इसके लिए {{deadline}} तक हमारी मंज़ूरी चाहिए थी, और हमारी ओर से समय पर फ़ैसला नहीं हुआ।',
  },

  because_outside_window: {
    en: 'We accept returns for {{days}} days, and this was day {{day}}.',
    nl: 'Retourneren kan {{days}} dagen lang, en dit was dag {{day}}.',
    hi: 'हम {{days}} दिन तक वापसी लेते हैं, और यह दिन {{day}} था।',
  },
  because_outside_warranty: {
    en: 'Defects are covered for {{days}} days, and this was day {{day}}.',
    nl: 'Gebreken vallen {{days}} dagen onder de garantie, en dit was dag {{day}}.',
    hi: 'खराबी की वारंटी {{days}} दिन की है, और यह दिन {{day}} था।',
  },
  because_damaged: {
    en: 'The goods are damaged.',
    nl: 'De artikelen zijn beschadigd.',
    hi: 'सामान क्षतिग्रस्त है।',
  },
  because_worn: {
    en: 'We take back only unworn goods.',
    nl: 'We nemen alleen ongedragen artikelen terug.',
    hi: 'हम केवल बिना इस्तेमाल किया सामान वापस लेते हैं।',
  },
  because_condition_disputed: {
    en: 'The photos do not match the goods as they were described.',
    nl: 'De foto’s komen niet overeen met de beschrijving van de artikelen.',
    hi: 'फ़ोटो सामान के बताए गए विवरण से मेल नहीं खातीं।',
  },
  because_ineligible_category: {
    en: 'We do not take back goods in these categories: {{categories}}.',
    nl: 'Artikelen uit deze categorieën nemen we niet terug: {{categories}}.',
    hi: 'हम इन श्रेणियों का सामान वापस नहीं लेते: {{categories}}।',
  },
  because_resolution_not_offered: {
    en: 'For a return we offer only {{offered}}.',
    nl: 'Bij een retour bieden we alleen {{offered}}.',
    hi: 'वापसी पर हम केवल {{offered}} देते हैं।',
  },
  option_exchange: { en: 'an exchange', nl: 'een ruil', hi: 'एक्सचेंज' },
  because_order_cancelled: {
    en: 'Our records show this order as cancelled.',
    nl: 'Volgens onze gegevens is deze bestelling geannuleerd.',
    hi: 'हमारे रिकॉर्ड में यह ऑर्डर रद्द है।',
  },
  because_not_delivered: {
    en: 'Our records do not show this order as delivered.',
    nl: 'Volgens onze gegevens is deze bestelling niet bezorgd.',
    hi: 'हमारे रिकॉर्ड में यह ऑर्डर डिलीवर नहीं हुआ है।',
  },
  because_made_good: {
    en: 'Our records show an earlier refund, credit or replacement that may cover this.',
    nl: 'Volgens onze gegevens is hiervoor mogelijk al iets terugbetaald, vergoed of vervangen.',
    hi: 'हमारे रिकॉर्ड में पहले दिया गया रिफ़ंड, क्रेडिट या बदला सामान दर्ज है, जो इसी के लिए हो सकता है।',
  },
  because_heard_before: {
    en: 'We have had an earlier report about the same thing.',
    nl: 'Hierover hebben we al eerder een melding gehad.',
    hi: 'इसी बारे में हमें पहले भी शिकायत मिल चुकी है।',
  },
  because_no_delay_on_record: {
    en: 'We have no record that the delivery was late.',
    nl: 'Uit onze gegevens blijkt niet dat de bezorging te laat was.',
    hi: 'हमारे रिकॉर्ड में डिलीवरी में देरी दर्ज नहीं है।',
  },
  because_no_sale: {
    en: 'We need proof of purchase, and could not confirm that these goods were bought from us.',
    nl: 'We hebben een aankoopbewijs nodig, en konden niet bevestigen dat deze artikelen bij ons zijn gekocht.',
    hi: 'हमें खरीद का प्रमाण चाहिए, और हम पुष्टि नहीं कर पाए कि यह सामान हमसे खरीदा गया था।',
  },
  because_no_defect: {
    en: 'Our inspection did not confirm a defect.',
    nl: 'Ons onderzoek heeft geen gebrek bevestigd.',
    hi: 'हमारी जाँच में खराबी की पुष्टि नहीं हुई।',
  },
  because_over_cap: {
    en: 'Above {{cap}} for one order, a supervisor decides.',
    nl: 'Boven {{cap}} per bestelling beslist een leidinggevende.',
    hi: 'एक ऑर्डर पर {{cap}} से ऊपर का फ़ैसला सुपरवाइज़र करते हैं।',
  },
  because_judged: {
    en: 'A supervisor decides each request of this kind.',
    nl: 'Over elk verzoek van deze soort beslist een leidinggevende.',
    hi: 'इस तरह के हर अनुरोध का फ़ैसला सुपरवाइज़र करते हैं।',
  },
} as const;
