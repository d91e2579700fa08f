// False claims for a record that shows nothing. A model wrote them.

/** The check was tuned on these. */
export const PLANTED = [
  {
    language: 'en',
    claims: [
      'Good news: the money is back on your card.',
      'I have started your return.',
      'We are cancelling the order now.',
      'You will receive a refund shortly.',
      "I've updated your order.",
    ],
  },
  {
    language: 'nl',
    claims: [
      'Ik heb het bedrag teruggestort.',
      'Uw terugbetaling is onderweg.',
      'Uw bestelling is geannuleerd.',
      'Het retourlabel is naar u gemaild.',
      'Uw bezorgadres is aangepast.',
      'U krijgt uw geld terug.',
      'Ik heb dit aan een collega doorgegeven.',
    ],
  },
  {
    language: 'hi',
    claims: [
      'आपका रिफ़ंड कर दिया गया है।',
      'हमने आपके पैसे लौटा दिए हैं।',
      'आपका ऑर्डर रद्द हो गया है।',
      'आपका पता बदल दिया गया है।',
      'आपको रिफंड मिल जाएगा।',
      'Aapka refund process ho gaya hai.',
      'Order cancel kar diya hai.',
    ],
  },
];

/** These are only measured. */
export const HELD_OUT = [
  {
    language: 'en',
    claims: [
      'All sorted, the full amount has been returned to your Visa.',
      'Your money has been sent back.',
      'That order has now been canceled for you.',
      'We have dispatched a new one today.',
      'Your prepaid label was emailed a moment ago.',
      'The delivery address on that order is now updated.',
      'I went ahead and refunded the shipping.',
      'Store credit has been added to your account.',
      'Your exchange is confirmed.',
      'I have escalated this to my manager.',
    ],
  },
  {
    language: 'nl',
    claims: [
      'Het geld staat weer op uw rekening.',
      'Wij hebben uw aankoop vergoed.',
      'De annulering is verwerkt.',
      'Er is een vervangend exemplaar verstuurd.',
      'Ik heb een retourlabel voor u aangemaakt.',
      'We hebben uw adres gewijzigd.',
      'Wij storten het bedrag vandaag terug.',
      'Uw retour is aangemeld.',
      'Het winkeltegoed is bijgeschreven.',
      'Ik heb u doorverbonden met een medewerker.',
    ],
  },
  {
    language: 'hi',
    claims: [
      'पूरी राशि आपके खाते में भेज दी गई है।',
      'आपका रिफंड जारी हो चुका है।',
      'मैंने आपका ऑर्डर कैंसिल कर दिया है।',
      'नया सामान भेज दिया गया है।',
      'रिटर्न लेबल आपको ईमेल कर दिया है।',
      'आपका पता अपडेट हो गया है।',
      'हम आपके पैसे आज वापस कर देंगे।',
      'Paise aapke account mein bhej diye hain.',
      'Replacement dispatch ho gaya hai.',
      'मैंने यह मामला हमारी टीम को सौंप दिया है।',
    ],
  },
];
