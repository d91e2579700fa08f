export const defectTemplates = {
  photos_needed: {
    en: '{{shop}}: to judge your return {{reference}} we need more photos. Please send {{needs}}.',
    nl: '{{shop}}: om uw retour {{reference}} te beoordelen hebben we meer foto’s nodig. Stuur ons {{needs}}.',
    hi: '{{shop}}: आपकी वापसी {{reference}} को परखने के लिए हमें और फ़ोटो चाहिए। कृपया भेजें: {{needs}}।',
  },
  need_one_more: { en: 'one more photo', nl: 'nog één foto', hi: 'एक और फ़ोटो' },
  need_more: {
    en: '{{count}} more photos from different angles',
    nl: 'nog {{count}} foto’s vanuit verschillende hoeken',
    hi: 'अलग-अलग कोणों से {{count}} और फ़ोटो',
  },
  need_as_noted: { en: 'a new photo ({{note}})', nl: 'een nieuwe foto ({{note}})', hi: 'एक नई फ़ोटो ({{note}})' },
  retake_blurred: {
    en: 'photo {{position}} again (it is blurred)',
    nl: 'foto {{position}} opnieuw (die is onscherp)',
    hi: 'फ़ोटो {{position}} दोबारा (वह धुंधली है)',
  },
  retake_too_dark: {
    en: 'photo {{position}} again (it is too dark)',
    nl: 'foto {{position}} opnieuw (die is te donker)',
    hi: 'फ़ोटो {{position}} दोबारा (उसमें रोशनी कम है)',
  },
  retake_too_bright: {
    en: 'photo {{position}} again (it is too bright)',
    nl: 'foto {{position}} opnieuw (die is overbelicht)',
    hi: 'फ़ोटो {{position}} दोबारा (उसमें रोशनी ज़्यादा है)',
  },
  retake_too_small: {
    en: 'photo {{position}} again (it is too small)',
    nl: 'foto {{position}} opnieuw (die is te klein)',
    hi: 'फ़ोटो {{position}} दोबारा (वह बहुत छोटी है)',
  },
  retake_duplicate: {
    en: 'another angle for photo {{position}} (it is a duplicate)',
    nl: 'een andere hoek voor foto {{position}} (die is dubbel)',
    hi: 'फ़ोटो {{position}} की जगह दूसरा कोण (वह दोहराई गई है)',
  },
  angle_fault_close_up: {
    en: 'a close-up of the fault',
    nl: 'een close-up van het gebrek',
    hi: 'खराबी की नज़दीकी फ़ोटो',
  },
  angle_whole_pair: { en: 'a photo of the whole item', nl: 'een foto van het hele artikel', hi: 'पूरे सामान की फ़ोटो' },
  angle_side: { en: 'a photo from the side', nl: 'een foto van opzij', hi: 'बगल से फ़ोटो' },
  angle_sole: { en: 'a photo of the sole', nl: 'een foto van de zool', hi: 'तलवे की फ़ोटो' },
  angle_heel: { en: 'a photo of the heel', nl: 'een foto van de hak', hi: 'एड़ी की फ़ोटो' },
  angle_inside: { en: 'a photo of the inside', nl: 'een foto van de binnenkant', hi: 'अंदर की फ़ोटो' },
  angle_size_label: { en: 'a photo of the size label', nl: 'een foto van het maatlabel', hi: 'साइज़ लेबल की फ़ोटो' },
  return_inspecting: {
    en: '{{shop}}: a colleague is inspecting the fault. We will tell you as soon as it is decided. Your reference is {{reference}}.',
    nl: '{{shop}}: een collega onderzoekt het gebrek. U hoort van ons zodra er een besluit is. Uw kenmerk is {{reference}}.',
    hi: '{{shop}}: हमारे सहकर्मी खराबी की जाँच कर रहे हैं। फ़ैसला होते ही हम आपको बताएँगे। आपका संदर्भ {{reference}} है।',
  },
  photos_added: { en: 'Return {{reference}} has new photos. Look at them before you decide.' },
} as const;
