export const parcelTemplates = {
  withdrawal_received: {
    en: '{{shop}}: on {{at}} we received your withdrawal from order {{order}}, for {{goods}}. We settle it by {{date}}, provided that by then we have the goods or proof that you sent them. Your reference is {{reference}}.',
    nl: '{{shop}}: op {{at}} ontvingen we uw herroeping van bestelling {{order}}, voor {{goods}}. We handelen deze uiterlijk {{date}} af, mits we dan de artikelen of een verzendbewijs hebben. Uw kenmerk is {{reference}}.',
    hi: '{{shop}}: {{at}} को हमें ऑर्डर {{order}} के {{goods}} के लिए आपकी अनुबंध-वापसी की सूचना मिली। सामान या उसे भेजने का प्रमाण मिलने पर हम {{date}} तक इसे निपटा देंगे। आपका संदर्भ {{reference}} है।',
  },
  withdrawal_by: { en: 'Stated by: {{name}}.', nl: 'Verklaard door: {{name}}.', hi: 'सूचना देने वाले: {{name}}।' },
  return_instructions: {
    en: '{{shop}}: here is how to return {{goods}}. Put the slip with it, or write {{reference}} on a note.',
    nl: '{{shop}}: zo retourneert u {{goods}}. Doe de retourbon erbij, of schrijf {{reference}} op een briefje.',
    hi: '{{shop}}: {{goods}} हमें इस तरह लौटाएँ। साथ में पर्ची रखें, या कागज़ पर {{reference}} लिख दें।',
  },
  return_drop_off: {
    en: 'Please bring it to any of our stores by {{date}}.',
    nl: 'Breng het uiterlijk {{date}} naar een van onze winkels.',
    hi: 'कृपया इसे {{date}} तक हमारे किसी भी स्टोर में ले आएँ।',
  },
  return_keep_item: {
    en: 'There is no need to send the goods back.',
    nl: 'U hoeft de artikelen niet terug te sturen.',
    hi: 'सामान वापस भेजने की ज़रूरत नहीं है।',
  },
  return_fee: {
    en: 'A return fee of {{amount}} was taken off.',
    nl: 'Er is {{amount}} aan retourkosten ingehouden.',
    hi: '{{amount}} का वापसी शुल्क काटा गया है।',
  },
  return_bonus: {
    en: 'That includes a bonus of {{amount}}.',
    nl: 'Daarin zit een bonus van {{amount}}.',
    hi: 'इसमें {{amount}} का बोनस शामिल है।',
  },
  return_part_paid: {
    en: '{{shop}}: for your return {{reference}} you have received {{tenders}}. We will write again about your exchange.',
    nl: '{{shop}}: voor uw retour {{reference}} hebt u ontvangen: {{tenders}}. Over uw ruil hoort u nog van ons.',
    hi: '{{shop}}: आपकी वापसी {{reference}} के लिए आपको मिले: {{tenders}}। एक्सचेंज के बारे में हम फिर लिखेंगे।',
  },
  return_inspected: {
    en: '{{shop}}: your parcel has arrived. Some of the goods are worn or damaged, so a colleague is looking at them. Your reference is {{reference}}.',
    nl: '{{shop}}: uw pakket is aangekomen. Een deel van de artikelen is gedragen of beschadigd, dus een collega kijkt ernaar. Uw kenmerk is {{reference}}.',
    hi: '{{shop}}: आपका पार्सल पहुँच गया है। कुछ सामान इस्तेमाल किया हुआ या क्षतिग्रस्त है, इसलिए हमारे सहकर्मी उसे देख रहे हैं। आपका संदर्भ {{reference}} है।',
  },
  return_partly_refused: {
    en: '{{shop}}: we are sorry, we cannot accept {{goods}}, which remains yours. The rest of your return goes ahead.',
    nl: '{{shop}}: helaas kunnen we {{goods}} niet accepteren; dit blijft van u. De rest van uw retour gaat door.',
    hi: '{{shop}}: हमें खेद है, हम {{goods}} स्वीकार नहीं कर सकते; वह आपका ही रहेगा। आपकी बाकी वापसी जारी है।',
  },
  return_never_sent: {
    en: '{{shop}}: the goods of your return {{reference}} have not reached us, so we have closed it. If you did send them, please contact us.',
    nl: '{{shop}}: de artikelen van uw retour {{reference}} hebben ons niet bereikt, dus we hebben deze gesloten. Hebt u ze wel verstuurd, neem dan contact op.',
    hi: '{{shop}}: आपकी वापसी {{reference}} का सामान हम तक नहीं पहुँचा, इसलिए हमने इसे बंद कर दिया है। अगर आपने भेजा है, तो हमसे संपर्क करें।',
  },
  return_sending_unproven: {
    en: '{{shop}}: we could not confirm that the parcel of your return {{reference}} was sent. We go on waiting for it.',
    nl: '{{shop}}: we konden niet vaststellen dat het pakket van uw retour {{reference}} is verstuurd. We blijven erop wachten.',
    hi: '{{shop}}: हम पुष्टि नहीं कर सके कि आपकी वापसी {{reference}} का पार्सल भेजा गया है। हम उसका इंतज़ार कर रहे हैं।',
  },
  return_news: { en: '{{words}}', nl: '{{words}}', hi: '{{words}}' },
  withdrawn_before_delivery: {
    en: 'Return {{reference}}: the customer has withdrawn from {{goods}} of order {{order}}. If it has not left, keep it back and receive it under that reference.',
  },
  difference_to_give_back: {
    en: 'Return {{reference}}: give back the {{paid}} that the customer paid on top, because the other goods are not sent.',
  },
  return_part_to_hand_back: { en: 'Return {{reference}}: {{goods}} was not accepted. Give it back to the customer.' },
  parcel_to_quarantine: {
    en: 'Return {{reference}}: {{goods}} came that it does not cover, and is in quarantine. Open a return for it, or send it back.',
  },
  write_label: {
    en: 'Your return label is attached ({{carrier}}, {{tracking_number}}). Please drop the parcel off by {{date}}.',
    nl: 'Uw retourlabel is bijgevoegd ({{carrier}}, {{tracking_number}}). Geef het pakket uiterlijk {{date}} af.',
    hi: 'आपका रिटर्न लेबल संलग्न है ({{carrier}}, {{tracking_number}})। कृपया {{date}} तक पार्सल जमा कर दें।',
  },
  write_label_link: {
    en: 'You can also print it from {{url}}',
    nl: 'U kunt het ook afdrukken via {{url}}',
    hi: 'आप इसे यहाँ से भी प्रिंट कर सकते हैं: {{url}}',
  },
  write_return_address: {
    en: 'Please post the parcel by {{date}} to {{address}}, and write {{reference}} on it. You pay the postage; keep the receipt.',
    nl: 'Stuur het pakket uiterlijk {{date}} naar {{address}} en schrijf er {{reference}} op. U betaalt de verzendkosten; bewaar het verzendbewijs.',
    hi: 'कृपया पार्सल {{date}} तक {{address}} पर भेजें और उस पर {{reference}} लिखें। डाक खर्च आप देंगे; रसीद संभालकर रखें।',
  },
  write_label_follows: {
    en: 'A colleague will send you the return label for order {{order}}. Please keep the goods until you have it.',
    nl: 'Een collega stuurt u het retourlabel voor bestelling {{order}}. Houd de artikelen tot u het hebt.',
    hi: 'ऑर्डर {{order}} का रिटर्न लेबल हमारे सहयोगी आपको भेजेंगे। तब तक सामान अपने पास रखें।',
  },
  write_supplied: {
    en: 'We have told our warehouse to send you {{goods}} for order {{order}}.',
    nl: 'Ons magazijn heeft opdracht om u {{goods}} te sturen voor bestelling {{order}}.',
    hi: 'हमने गोदाम को ऑर्डर {{order}} के लिए आपको {{goods}} भेजने को कह दिया है।',
  },
  write_awaits_delivery: {
    en: 'Your return of {{amount}} on order {{order}} is accepted. We will complete it when your parcel arrives.',
    nl: 'Uw retour van {{amount}} op bestelling {{order}} is geaccepteerd. We ronden het af zodra uw pakket er is.',
    hi: 'ऑर्डर {{order}} पर {{amount}} की आपकी वापसी स्वीकार है। पार्सल पहुँचते ही हम इसे पूरा करेंगे।',
  },
  write_awaits_collection: {
    en: 'We are holding the new goods for order {{order}}. A colleague will contact you to take the {{amount}} difference.',
    nl: 'We houden de nieuwe artikelen voor bestelling {{order}} vast. Een collega neemt contact op over het verschil van {{amount}}.',
    hi: 'ऑर्डर {{order}} का नया सामान हमने रोक रखा है। {{amount}} का अंतर लेने के लिए हमारे सहकर्मी आपसे संपर्क करेंगे।',
  },
  parcel_short: {
    en: 'Your parcel held less than announced, so the refund is for what arrived: {{goods}}.',
    nl: 'Uw pakket bevatte minder dan aangemeld, dus de terugbetaling geldt voor wat is aangekomen: {{goods}}.',
    hi: 'आपके पार्सल में बताए गए से कम सामान था, इसलिए रिफ़ंड उसी का है जो पहुँचा: {{goods}}।',
  },
  parcel_incomplete: {
    en: '{{shop}}: a parcel has arrived for your return {{reference}}, but {{goods}} was not in it. You can still post it to us, or contact us.',
    nl: '{{shop}}: er is een pakket aangekomen voor uw retour {{reference}}, maar {{goods}} zat er niet in. Stuur dit alsnog op, of neem contact op.',
    hi: '{{shop}}: आपकी वापसी {{reference}} का पार्सल पहुँचा है, पर उसमें {{goods}} नहीं था। कृपया उसे भी भेजें, या हमसे संपर्क करें।',
  },
  exchange_awaits_delivery: {
    en: 'We will make your exchange when the goods have reached us.',
    nl: 'We regelen uw ruil zodra de artikelen bij ons zijn.',
    hi: 'सामान हम तक पहुँचते ही हम आपका एक्सचेंज कर देंगे।',
  },
  collect_difference: {
    en: 'Case {{reference}}: take {{amount}} from the customer for order {{order}}, then confirm it as collected.',
  },
  label_needed: { en: 'Case {{reference}}: {{line}}' },
  parcel_delivered: {
    en: 'Case {{reference}}: the carrier has delivered return {{tracking_number}}. Check what is in it, then confirm it as arrived.',
  },
  parcel_undeliverable: {
    en: 'Case {{reference}}: the carrier could not deliver return {{tracking_number}}. Ask them where it is, and tell the customer.',
  },
  parcel_differs: {
    en: 'Case {{reference}}: a parcel does not hold what was announced. It has {{goods}}. Please look at it.',
  },
} as const;
