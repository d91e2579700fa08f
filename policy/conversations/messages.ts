/** What code says in a conversation, around the agent's own words. */
export const conversationTemplates = {
  apology: {
    en: 'I am sorry for the trouble we have caused you.',
    nl: 'Het spijt me dat we u zoveel last hebben bezorgd.',
    hi: 'आपको हुई परेशानी के लिए मुझे खेद है।',
  },
  assistant_answers: {
    en: 'I am the automated assistant of {{shop}}. You can ask for a person at any time.',
    nl: 'Ik ben de automatische assistent van {{shop}}. U kunt altijd om een medewerker vragen.',
    hi: 'मैं {{shop}} का स्वचालित सहायक हूँ। आप कभी भी किसी व्यक्ति से बात करने को कह सकते हैं।',
  },
  person_answers: {
    en: 'A person from our team is answering you now.',
    nl: 'U krijgt nu antwoord van een medewerker.',
    hi: 'अब हमारी टीम का एक व्यक्ति आपको जवाब दे रहा है।',
  },
  policy_source: {
    en: 'Our returns policy: {{citations}}',
    nl: 'Ons retourbeleid: {{citations}}',
    hi: 'हमारी वापसी नीति: {{citations}}',
  },
  help_source: {
    en: 'Our help pages: {{citations}}',
    nl: 'Onze hulppagina’s: {{citations}}',
    hi: 'हमारे सहायता पृष्ठ: {{citations}}',
  },
  answer_yes: { en: 'Yes', nl: 'Ja', hi: 'हाँ' },
  answer_no: { en: 'No', nl: 'Nee', hi: 'नहीं' },
  status_placed: {
    en: 'Your order {{order}} ({{goods}}) is still processing.',
    nl: 'Uw bestelling {{order}} ({{goods}}) is nog in behandeling.',
    hi: 'आपका ऑर्डर {{order}} ({{goods}}) अभी तैयार किया जा रहा है।',
  },
  status_shipped: {
    en: 'Your order {{order}} ({{goods}}) has shipped.',
    nl: 'Uw bestelling {{order}} ({{goods}}) is verzonden.',
    hi: 'आपका ऑर्डर {{order}} ({{goods}}) भेजा जा चुका है।',
  },
  status_delivered: { en: 'Your order {{order}} ({{goods}}) was delivered.' },
  status_delivered_on: { en: 'Your order {{order}} ({{goods}}) was delivered on {{date}}.' },
  status_cancelled: { en: 'Your order {{order}} ({{goods}}) is cancelled.' },
  status_parcel: {
    en: '{{carrier}} tracking number {{tracking_number}}: {{status}}.',
    nl: '{{carrier}}, volgnummer {{tracking_number}}: {{status}}.',
    hi: '{{carrier}} ट्रैकिंग नंबर {{tracking_number}}: {{status}}।',
  },
  status_expected: {
    en: 'It is expected on {{date}}.',
    nl: 'We verwachten het op {{date}}.',
    hi: 'इसके {{date}} को पहुँचने की उम्मीद है।',
  },
  open_returns: {
    en: 'Your open returns: {{returns}}. The page of this conversation leads to each, where you can fetch its label, change it to a drop-off or cancel it.',
    nl: 'Uw lopende retouren: {{returns}}. Via de pagina van dit gesprek kunt u het label ophalen, kiezen voor afgifte in de winkel of de retour annuleren.',
    hi: 'आपकी खुली वापसियाँ: {{returns}}। इस बातचीत के पेज से आप लेबल ले सकते हैं, स्टोर में देना चुन सकते हैं या वापसी रद्द कर सकते हैं।',
  },
  code_sent: {
    en: 'We have sent a six-digit code to the contact on your account. Please type it here.',
    nl: 'We hebben een code van zes cijfers naar het contactadres van uw account gestuurd. Typ die hier.',
    hi: 'हमने आपके खाते के संपर्क पर छह अंकों का कोड भेजा है। कृपया उसे यहाँ लिखें।',
  },
  code_right: { en: 'Thank you, the code is right.', nl: 'Dank u, de code klopt.', hi: 'धन्यवाद, कोड सही है।' },
  photos_received: { en: 'Thank you for the photos.', nl: 'Dank u voor de foto’s.', hi: 'फ़ोटो के लिए धन्यवाद।' },
  confirm_question: {
    en: 'Please confirm:\n{{writes}}\nShall I go ahead? Reply yes or no.',
    nl: 'Wilt u dit bevestigen:\n{{writes}}\nZal ik dit doen? Antwoord met ja of nee.',
    hi: 'कृपया पुष्टि करें:\n{{writes}}\nक्या मैं आगे बढ़ूँ? हाँ या नहीं में जवाब दें।',
  },

  propose_refund_now: {
    en: 'Refund {{tenders}} for {{goods}} of order {{order}}, on your yes. A refund cannot be undone.',
    nl: 'Terugbetaling van {{tenders}} voor {{goods}} uit bestelling {{order}}, na uw ja. Dit kan niet ongedaan worden gemaakt.',
    hi: 'ऑर्डर {{order}} के {{goods}} के लिए {{tenders}} का रिफ़ंड, आपके हाँ कहने पर। रिफ़ंड पलटा नहीं जा सकता।',
  },
  propose_refund_on_arrival: {
    en: 'Refund {{tenders}} for {{goods}} of order {{order}}, when your parcel reaches us and for what is in it. A refund cannot be undone.',
    nl: 'Terugbetaling van {{tenders}} voor {{goods}} uit bestelling {{order}}, zodra uw pakket er is en voor wat erin zit. Dit kan niet ongedaan worden gemaakt.',
    hi: 'ऑर्डर {{order}} के {{goods}} के लिए {{tenders}} का रिफ़ंड, पार्सल पहुँचने पर और उसमें मिले सामान के लिए। रिफ़ंड पलटा नहीं जा सकता।',
  },
  propose_fee: {
    en: 'That is after a return fee of {{amount}}.',
    nl: 'Daar is {{amount}} aan retourkosten al af.',
    hi: 'यह {{amount}} का वापसी शुल्क काटने के बाद है।',
  },
  propose_label_shop: {
    en: 'Issue a free return label for {{goods}} of order {{order}}.',
    nl: 'Een gratis retourlabel voor {{goods}} uit bestelling {{order}}.',
    hi: 'ऑर्डर {{order}} के {{goods}} के लिए मुफ़्त रिटर्न लेबल।',
  },
  propose_label_customer: {
    en: 'Issue a return label for {{goods}} of order {{order}}. You pay the postage at drop-off.',
    nl: 'Een retourlabel voor {{goods}} uit bestelling {{order}}. U betaalt de verzendkosten bij afgifte.',
    hi: 'ऑर्डर {{order}} के {{goods}} के लिए रिटर्न लेबल। डाक खर्च पार्सल देते समय आप देंगे।',
  },
  propose_reship: {
    en: 'Send a replacement for {{goods}} of order {{order}}, at no charge.',
    nl: 'Kosteloos een vervanging sturen voor {{goods}} uit bestelling {{order}}.',
    hi: 'ऑर्डर {{order}} के {{goods}} के बदले नया सामान मुफ़्त भेजना।',
  },
  propose_exchange: {
    en: 'Exchange {{goods}} of order {{order}} for {{wanted}}, sent when your parcel reaches us. {{difference}}',
    nl: '{{goods}} uit bestelling {{order}} ruilen voor {{wanted}}, verzonden zodra uw pakket er is. {{difference}}',
    hi: 'ऑर्डर {{order}} के {{goods}} के बदले {{wanted}}, जो आपका पार्सल पहुँचने पर भेजा जाएगा। {{difference}}',
  },
  propose_items: {
    en: 'Change {{goods}} in order {{order}} to {{wanted}}. {{difference}}',
    nl: '{{goods}} in bestelling {{order}} wijzigen in {{wanted}}. {{difference}}',
    hi: 'ऑर्डर {{order}} में {{goods}} की जगह {{wanted}}। {{difference}}',
  },
  price_even: { en: 'The price is the same.', nl: 'De prijs is gelijk.', hi: 'कीमत वही है।' },
  price_dearer: {
    en: 'You pay {{amount}} more, before we send it.',
    nl: 'U betaalt {{amount}} bij, voordat we het versturen.',
    hi: 'भेजने से पहले आपको {{amount}} और देने होंगे।',
  },
  price_cheaper: {
    en: 'You get back {{amount}}, the way you paid.',
    nl: 'U krijgt {{amount}} terug, op de manier waarop u betaalde.',
    hi: 'आपको {{amount}} उसी तरीके से वापस मिलेंगे जिससे आपने भुगतान किया था।',
  },
  propose_cancel: {
    en: 'Cancel order {{order}} ({{goods}}) and refund {{tenders}}. This cannot be undone.',
    nl: 'Bestelling {{order}} ({{goods}}) annuleren en {{tenders}} terugbetalen. Dit kan niet ongedaan worden gemaakt.',
    hi: 'ऑर्डर {{order}} ({{goods}}) रद्द करना और {{tenders}} लौटाना। इसे पलटा नहीं जा सकता।',
  },
  propose_cancel_unpaid: {
    en: 'Cancel order {{order}} ({{goods}}). There is nothing to pay back. This cannot be undone.',
    nl: 'Bestelling {{order}} ({{goods}}) annuleren. Er is niets terug te betalen. Dit kan niet ongedaan worden gemaakt.',
    hi: 'ऑर्डर {{order}} ({{goods}}) रद्द करना। लौटाने के लिए कोई राशि नहीं है। इसे पलटा नहीं जा सकता।',
  },
  propose_order_address: {
    en: 'Send order {{order}} to {{address}}.',
    nl: 'Bestelling {{order}} versturen naar {{address}}.',
    hi: 'ऑर्डर {{order}} इस पते पर भेजना: {{address}}।',
  },
  propose_customer_address: {
    en: 'Change the address on your account to {{address}}.',
    nl: 'Het adres van uw account wijzigen in {{address}}.',
    hi: 'आपके खाते का पता बदलकर {{address}} करना।',
  },
  planned_gift_card: {
    en: '{{amount}} to your gift card',
    nl: '{{amount}} op uw cadeaukaart',
    hi: '{{amount}} आपके गिफ़्ट कार्ड में',
  },
  planned_store_credit: {
    en: '{{amount}} as store credit',
    nl: '{{amount}} als winkeltegoed',
    hi: '{{amount}} स्टोर क्रेडिट के रूप में',
  },

  proposal_lapsed: {
    en: 'I could not do this after all, because the order or the stock has changed since I asked. Nothing was done.',
    nl: 'Dit is toch niet gelukt, omdat de bestelling of de voorraad intussen is gewijzigd. Er is niets gedaan.',
    hi: 'मेरे पूछने के बाद ऑर्डर या स्टॉक बदल गया, इसलिए यह नहीं हो सका। कुछ भी नहीं किया गया है।',
  },
  proposal_expired: {
    en: 'Your answer came too late, so nothing was done. If you still want this, please ask me again.',
    nl: 'Uw antwoord kwam te laat, dus er is niets gedaan. Wilt u dit nog, vraag het mij dan opnieuw.',
    hi: 'आपका जवाब देर से आया, इसलिए कुछ नहीं किया गया। अगर आप अब भी यह चाहते हैं, तो कृपया दोबारा बताएँ।',
  },
  write_refunded: {
    en: 'We have refunded {{tenders}} for order {{order}}.',
    nl: 'Voor bestelling {{order}} hebben we terugbetaald: {{tenders}}.',
    hi: 'हमने ऑर्डर {{order}} के लिए {{tenders}} लौटा दिए हैं।',
  },
  write_cancelled: {
    en: 'Order {{order}} is cancelled.',
    nl: 'Bestelling {{order}} is geannuleerd.',
    hi: 'ऑर्डर {{order}} रद्द हो गया है।',
  },
  write_order_address: {
    en: 'Order {{order}} now goes to {{address}}.',
    nl: 'Bestelling {{order}} gaat nu naar {{address}}.',
    hi: 'ऑर्डर {{order}} अब इस पते पर जाएगा: {{address}}।',
  },
  write_customer_address: {
    en: 'The address on your account is now {{address}}.',
    nl: 'Het adres van uw account is nu {{address}}.',
    hi: 'अब आपके खाते का पता है: {{address}}।',
  },
  write_declined: {
    en: 'We are sorry: your request for order {{order}} will not go ahead, and no money has moved. Please do not send us the goods.',
    nl: 'Helaas gaat uw verzoek voor bestelling {{order}} niet door, en er is niets betaald. Stuur de artikelen niet naar ons op.',
    hi: 'हमें खेद है, ऑर्डर {{order}} का आपका अनुरोध आगे नहीं बढ़ेगा और कोई भुगतान नहीं हुआ है। कृपया सामान हमें न भेजें।',
  },
  write_too_late: {
    en: 'We are sorry: order {{order}} has shipped or been cancelled in the meantime, so its items can no longer be changed.',
    nl: 'Helaas is bestelling {{order}} intussen verzonden of geannuleerd, dus de artikelen kunnen niet meer worden gewijzigd.',
    hi: 'हमें खेद है, ऑर्डर {{order}} इस बीच भेजा जा चुका है या रद्द हो गया है, इसलिए इसका सामान अब बदला नहीं जा सकता।',
  },
  write_awaits_approval: {
    en: 'A supervisor must approve {{amount}} for order {{order}} first. Please send us nothing until we write again.',
    nl: 'Een leidinggevende moet {{amount}} voor bestelling {{order}} eerst goedkeuren. Stuur ons niets totdat u van ons hoort.',
    hi: 'ऑर्डर {{order}} के {{amount}} के लिए पहले सुपरवाइज़र की मंज़ूरी चाहिए। हमारा अगला संदेश आने तक कुछ न भेजें।',
  },

  verification_code: {
    en: '{{shop}}: your code is {{code}}. Type it only on our returns page, or into your own conversation with us. If you did not ask for it, ignore this.',
    nl: '{{shop}}: uw code is {{code}}. Typ deze alleen op onze retourpagina of in uw eigen gesprek met ons. Hebt u er niet om gevraagd, negeer dit dan.',
    hi: '{{shop}}: आपका कोड {{code}} है। इसे केवल हमारे रिटर्न पेज पर या हमारे साथ अपनी बातचीत में लिखें। अगर आपने इसे नहीं माँगा, तो ध्यान न दें।',
  },
  code_wrong: {
    en: 'That code is wrong or has expired. Attempts left: {{left}}.',
    nl: 'Die code is onjuist of verlopen. Resterende pogingen: {{left}}.',
    hi: 'यह कोड गलत है या इसकी अवधि खत्म हो गई है। बचे प्रयास: {{left}}।',
  },
  handed_off: {
    en: 'I have passed this to a specialist, with all that you have told me, so you will not have to repeat it. Your reference is {{reference}}.',
    nl: 'Ik heb dit met alles wat u vertelde aan een specialist doorgegeven, dus u hoeft niets te herhalen. Uw kenmerk is {{reference}}.',
    hi: 'मैंने आपकी पूरी बात एक विशेषज्ञ को सौंप दी है, इसलिए आपको दोहराना नहीं पड़ेगा। आपका संदर्भ {{reference}} है।',
  },
  noted_for_specialist: {
    en: 'I have added that for the specialist, who will answer you here.',
    nl: 'Ik heb dit toegevoegd voor de specialist, die u hier antwoordt.',
    hi: 'मैंने यह विशेषज्ञ के लिए जोड़ दिया है, वे आपको यहीं जवाब देंगे।',
  },
  handed_back: {
    en: 'The specialist has passed this conversation back to me, the automated assistant. How can I help?',
    nl: 'De specialist heeft dit gesprek teruggegeven aan mij, de automatische assistent. Waarmee kan ik u helpen?',
    hi: 'विशेषज्ञ ने यह बातचीत मुझे, यानी स्वचालित सहायक को, वापस सौंप दी है। मैं आपकी क्या मदद करूँ?',
  },
  chat_keep_open: {
    en: 'We can reach you only in this chat. Please keep it open, or write where the specialist can reach you.',
    nl: 'We kunnen u alleen in deze chat bereiken. Houd de chat open, of schrijf waar de specialist u kan bereiken.',
    hi: 'हम आपसे केवल इसी चैट में संपर्क कर सकते हैं। कृपया इसे खुला रखें, या लिखें कि विशेषज्ञ आपसे कहाँ संपर्क करें।',
  },
  chat_save_this: {
    en: 'We have no email address or phone number for you, so please save this before you leave.',
    nl: 'We hebben geen e-mailadres of telefoonnummer van u, dus bewaar dit voordat u weggaat.',
    hi: 'हमारे पास आपका ईमेल या फ़ोन नंबर नहीं है, इसलिए जाने से पहले इसे सहेज लें।',
  },
  chat_copy: {
    en: '{{shop}}, from your chat {{reference}}:\n{{said}}\nIf you need more, please write to us in the chat.',
    nl: '{{shop}}, uit uw chat {{reference}}:\n{{said}}\nHebt u meer nodig, schrijf ons dan in de chat.',
    hi: '{{shop}}, आपकी चैट {{reference}} से:\n{{said}}\nऔर मदद चाहिए तो हमें चैट में लिखें।',
  },
  chat_unconfirmed: {
    en: 'We have asked you there to confirm your request. Without that, it is not carried out.',
    nl: 'We hebben u daar gevraagd uw verzoek te bevestigen. Zonder bevestiging voeren we het niet uit.',
    hi: 'हमने वहाँ आपसे अपने अनुरोध की पुष्टि माँगी है। पुष्टि के बिना यह पूरा नहीं किया जाएगा।',
  },
  conversation_idle: {
    en: 'We have not heard from you, so I am ending this conversation. Anything that you did not confirm has not been done.',
    nl: 'We hebben niets meer van u gehoord, dus ik sluit dit gesprek. Wat u niet hebt bevestigd, is niet uitgevoerd.',
    hi: 'आपका जवाब नहीं आया, इसलिए यह बातचीत समाप्त की जा रही है। जिसकी आपने पुष्टि नहीं की, वह नहीं किया गया है।',
  },
  conversation_over: {
    en: 'This conversation has ended, so I have shown your message to our staff. You can also start a new one.',
    nl: 'Dit gesprek is afgesloten, dus ik heb uw bericht aan onze medewerkers doorgegeven. U kunt ook een nieuw gesprek beginnen.',
    hi: 'यह बातचीत समाप्त हो चुकी है, इसलिए आपका संदेश हमारे कर्मचारियों को दिखा दिया गया है। आप नई बातचीत भी शुरू कर सकते हैं।',
  },
  ask_rating: {
    en: 'How did we do? Reply with a rating from 1 (poor) to 5 (excellent).',
    nl: 'Hoe hebben we het gedaan? Antwoord met een cijfer van 1 (slecht) tot 5 (uitstekend).',
    hi: 'हमारी सेवा कैसी रही? 1 (खराब) से 5 (बेहतरीन) तक की रेटिंग भेजें।',
  },
  rating_thanks: { en: 'Thank you for your rating.', nl: 'Dank u voor uw cijfer.', hi: 'रेटिंग के लिए धन्यवाद।' },

  conversation_unclaimed: { en: 'Case {{reference}}: whoever had this conversation has left. It waits in the Inbox.' },
  handoff_packet: {
    en: 'Conversation {{reference}} needs a specialist ({{reason}}).\n{{summary}}\nRecommendation: {{recommendation}}\nFacts:\n{{facts}}\nPolicy: {{citations}}\nTranscript:\n{{transcript}}',
  },
  draft_ready: { en: 'Conversation {{reference}}: a draft reply waits for someone to send it.' },
  answer_unseen: {
    en: 'Conversation {{reference}}: the customer left before our answer was shown, and we have no address for them. If they wrote one in the chat, send it there.',
  },
  dispatch_goods: { en: 'Case {{reference}}: send {{goods}} to the address of order {{order}}. The stock is held.' },
  dispatch_instead: {
    en: 'Case {{reference}}: do not ship {{goods}} with order {{order}}. The customer changed them.',
  },
  dispatch_stopped: { en: 'Case {{reference}}: do not ship order {{order}}. The customer has cancelled it.' },
  dispatch_readdressed: { en: 'Case {{reference}}: order {{order}} now goes to {{address}}.' },
  parcel_not_covered: {
    en: 'Case {{reference}}: a parcel has arrived that no refund or exchange covers ({{goods}}). Refund its goods as an exception, or send them back.',
  },
} as const;
