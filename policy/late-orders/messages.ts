export const lateOrderTemplates = {
  late_notice: {
    en: '{{shop}}: sorry, your order is running late. {{why}} {{when}} {{way_out}}',
    nl: '{{shop}}: sorry, uw bestelling is vertraagd. {{why}} {{when}} {{way_out}}',
    hi: '{{shop}}: माफ़ कीजिए, आपके ऑर्डर में देर हो रही है। {{why}} {{when}} {{way_out}}',
  },
  late_notice_drafted: { en: '{{text}}', nl: '{{text}}', hi: '{{text}}' },

  late_PICK_QUEUE: {
    en: 'We were slow to start on it.',
    nl: 'We zijn er te laat aan begonnen.',
    hi: 'इसे तैयार करना शुरू करने में हमसे देर हुई।',
  },
  late_ITEM_HUNT: {
    en: 'Finding your items has taken longer than it should.',
    nl: 'Het verzamelen van uw artikelen kostte meer tijd dan de bedoeling is.',
    hi: 'आपका सामान ढूँढने में ज़्यादा समय लगा।',
  },
  late_PACKING: {
    en: 'Packing has taken longer than it should.',
    nl: 'Het inpakken kostte meer tijd dan de bedoeling is.',
    hi: 'पैकिंग में ज़्यादा समय लगा।',
  },
  late_RIDER_UNASSIGNED: {
    en: 'It has had to wait for a rider.',
    nl: 'Uw bestelling moest op een bezorger wachten.',
    hi: 'राइडर मिलने में समय लगा।',
  },
  late_IN_TRANSIT: {
    en: 'The ride is taking longer than it should.',
    nl: 'De rit duurt langer dan de bedoeling is.',
    hi: 'रास्ते में ज़्यादा समय लग रहा है।',
  },
  late_UNKNOWN: {
    en: 'We are finding out why.',
    nl: 'We zoeken uit hoe dat komt.',
    hi: 'हम इसकी वजह पता कर रहे हैं।',
  },

  late_eta: {
    en: 'We now expect it by {{eta}}.',
    nl: 'We verwachten nu rond {{eta}} bij u te zijn.',
    hi: 'अब इसके {{eta}} तक पहुँचने की उम्मीद है।',
  },
  late_no_eta: {
    en: 'We cannot give you a reliable time yet.',
    nl: 'We kunnen nog geen betrouwbare tijd geven.',
    hi: 'अभी हम पक्का समय नहीं बता सकते।',
  },

  // Never the one word alone, which carriers take as an opt-out.
  late_cancel_words: { en: 'cancel my order', nl: 'annuleer mijn bestelling', hi: 'मेरा ऑर्डर रद्द करें' },
  late_may_cancel: {
    en: 'If you would rather not wait, reply "{{words}}".',
    nl: 'Wilt u niet wachten, antwoord dan "{{words}}".',
    hi: 'इंतज़ार न करना चाहें तो जवाब में "{{words}}" लिखें।',
  },
  late_on_its_way: {
    en: 'It has left the store and is on its way.',
    nl: 'Uw bestelling is onderweg.',
    hi: 'यह स्टोर से निकल चुका है और रास्ते में है।',
  },
  late_cancel_unclear: {
    en: '{{shop}}: your order is still coming, and we have shown your message to our staff. To stop the whole order, reply "{{words}}".',
    nl: '{{shop}}: uw bestelling komt nog, en we hebben uw bericht aan onze medewerkers doorgegeven. Wilt u de hele bestelling niet meer, antwoord dan "{{words}}".',
    hi: '{{shop}}: आपका ऑर्डर अभी भी आ रहा है, और हमने आपका संदेश अपने कर्मचारियों को दिखा दिया है। पूरा ऑर्डर रोकने के लिए "{{words}}" लिखें।',
  },

  late_delivered: {
    en: '{{shop}}: we are sorry that your order reached you later than we promised.',
    nl: '{{shop}}: het spijt ons dat uw bestelling later kwam dan beloofd.',
    hi: '{{shop}}: हमें खेद है कि आपका ऑर्डर बताए गए समय के बाद पहुँचा।',
  },
  late_goodwill_paid: {
    en: '{{shop}}: to say sorry for the delay, we have given you {{tenders}}.',
    nl: '{{shop}}: als excuus voor de vertraging hebt u {{tenders}} gekregen.',
    hi: '{{shop}}: देरी के लिए माफ़ी के तौर पर हमने आपको {{tenders}} दिए हैं।',
  },

  order_stopped: {
    en: '{{shop}}: your order is cancelled. You are owed {{amount}}, and we will write again when it has been refunded.',
    nl: '{{shop}}: uw bestelling is geannuleerd. U krijgt {{amount}} terug en hoort van ons zodra dat is betaald.',
    hi: '{{shop}}: आपका ऑर्डर रद्द हो गया है। आपके {{amount}} लौटाए जाने हैं, और रिफ़ंड होते ही हम आपको बताएँगे।',
  },
  order_stopped_unpaid: {
    en: '{{shop}}: your order is cancelled, and there is nothing to pay.',
    nl: '{{shop}}: uw bestelling is geannuleerd en u hoeft niets te betalen.',
    hi: '{{shop}}: आपका ऑर्डर रद्द हो गया है और आपको कुछ नहीं देना है।',
  },
  order_left_over: {
    en: '{{shop}}: we still owe you {{amount}} for your cancelled order, and will write again when it has been refunded.',
    nl: '{{shop}}: u krijgt nog {{amount}} terug voor uw geannuleerde bestelling en hoort van ons zodra dat is betaald.',
    hi: '{{shop}}: आपके रद्द ऑर्डर के {{amount}} अभी लौटाए जाने हैं, और रिफ़ंड होते ही हम आपको बताएँगे।',
  },
  order_stop_made_good: {
    en: '{{shop}}: our staff have settled what we owed for your cancelled order in another way, so no refund follows.',
    nl: '{{shop}}: wat u voor uw geannuleerde bestelling tegoed had, is op een andere manier geregeld. Er volgt geen terugbetaling.',
    hi: '{{shop}}: आपके रद्द ऑर्डर की बकाया राशि दूसरे तरीके से चुका दी गई है, इसलिए अब कोई रिफ़ंड नहीं आएगा।',
  },
  order_stop_refunded: {
    en: '{{shop}}: we have refunded your cancelled order: {{tenders}}.',
    nl: '{{shop}}: we hebben uw geannuleerde bestelling terugbetaald: {{tenders}}.',
    hi: '{{shop}}: हमने आपके रद्द ऑर्डर का रिफ़ंड कर दिया है: {{tenders}}।',
  },
  order_already_delivered: {
    en: '{{shop}}: your order was delivered before we could stop it, so it is not cancelled. If anything is wrong with it, please tell us.',
    nl: '{{shop}}: uw bestelling is bezorgd voordat we die konden tegenhouden, en is dus niet geannuleerd. Is er iets mis mee, laat het ons weten.',
    hi: '{{shop}}: हमारे रोकने से पहले ही आपका ऑर्डर डिलीवर हो गया, इसलिए यह रद्द नहीं हुआ है। इसमें कोई दिक़्क़त हो तो हमें बताएँ।',
  },
  order_already_shipped: {
    en: '{{shop}}: sorry, your order has left the store, so we can no longer cancel it. It is on its way to you.',
    nl: '{{shop}}: sorry, uw bestelling is al onderweg, dus we kunnen die niet meer annuleren.',
    hi: '{{shop}}: माफ़ कीजिए, आपका ऑर्डर स्टोर से निकल चुका है, इसलिए अब रद्द नहीं हो सकता। यह रास्ते में है।',
  },
  order_already_cancelled: {
    en: '{{shop}}: your order has already been cancelled.',
    nl: '{{shop}}: uw bestelling is al geannuleerd.',
    hi: '{{shop}}: आपका ऑर्डर पहले ही रद्द हो चुका है।',
  },

  floor_order_late: { en: 'Order {{order_id}} is late at {{stage}} ({{why}}). It was promised by {{promised_by}}.' },
  floor_order_stopped: {
    en: 'Stop order {{order_id}}: the customer has cancelled it. Call back its rider, if it has left.',
  },
  late_delivered_after_stop: {
    en: 'Case {{reference}}: order {{order_id}} was cancelled, and has been delivered all the same. Its refund stands unless you take it up with the customer.',
  },
  stopped_order_left_over: {
    en: 'Case {{reference}}: {{amount}} of the cancelled order {{order_id}} was kept out of its refund for another case, which did not pay it. It is now reserved here, so do not refund it elsewhere.',
  },
  late_roll_up: { en: 'Late orders at {{place}}, {{date}}\n{{summary}}\n{{table}}' },
} as const;
