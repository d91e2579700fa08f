/** What the outbox and the inbox say on their own account. */
export const channelTemplates = {
  free_text: { en: '{{text}}' },
  subject_without_case: {
    en: 'A message from {{shop}}',
    nl: 'Een bericht van {{shop}}',
    hi: '{{shop}} का संदेश',
  },
  test_message: {
    en: '{{shop}}: this is a test, and it has arrived.',
    nl: '{{shop}}: dit is een test, en die is aangekomen.',
    hi: '{{shop}}: यह एक जाँच का संदेश है, और यह पहुँच गया है।',
  },
  which_question: {
    en: '{{shop}}: you have more than one request open. Which is your message about? Reply with its letter.\n{{requests}}',
    nl: '{{shop}}: u hebt meer dan één aanvraag lopen. Waarover gaat uw bericht? Antwoord met de letter.\n{{requests}}',
    hi: '{{shop}}: आपके एक से ज़्यादा अनुरोध खुले हैं। आपका संदेश किसके बारे में है? उसका अक्षर लिखकर भेजें।\n{{requests}}',
  },
  answer_outdated: {
    en: '{{shop}}: that question has been replaced, so your answer changes nothing. Please see our later message.',
    nl: '{{shop}}: die vraag is vervangen, dus uw antwoord verandert niets. Bekijk ons latere bericht.',
    hi: '{{shop}}: वह सवाल बदल चुका है, इसलिए आपके जवाब से कुछ नहीं बदलेगा। कृपया हमारा बाद वाला संदेश देखें।',
  },

  staff_subject_without_case: { en: 'Makegood: {{shop}}' },
  message_for_staff: {
    en: 'Message {{id}} came by {{channel}} from a sender ending in {{last_digits}}, and needs a person:\n{{said}}',
  },
  supplier_unreached: {
    en: 'Case {{reference}}: an email to the supplier may not have arrived. Check their address, and contact them yourself with anything attached here.',
  },
  webhook_failed: {
    en: 'Webhook endpoint {{endpoint}} ({{origin}}) has not taken an event after every retry ({{code}}). Resend it from the settings once the receiver works.',
  },
  webhook_gone: {
    en: 'Webhook endpoint {{endpoint}} ({{origin}}) answered 410, so nothing more is sent to it. Its events are kept, and can be resent from the settings.',
  },
  staff_unreached: { en: 'No channel took this message for {{who}}. Pass it on, and run makegood doctor.\n{{text}}' },
} as const;
