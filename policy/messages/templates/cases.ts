/** Wording that every kind of case shares. */
export const caseTemplates = {
  subject: {
    en: '{{shop}}: your request {{reference}}',
    nl: '{{shop}}: uw aanvraag {{reference}}',
    hi: '{{shop}}: आपका अनुरोध {{reference}}',
  },
  case_cancelled: {
    en: '{{shop}}: your request {{reference}} has been withdrawn. No money has moved.',
    nl: '{{shop}}: uw aanvraag {{reference}} is ingetrokken. Er is niets betaald.',
    hi: '{{shop}}: आपका अनुरोध {{reference}} वापस ले लिया गया है। कोई भुगतान नहीं हुआ है।',
  },
  payout_ready: {
    en: '{{shop}}: {{amount}} is approved, and our staff will pay it to you. Your reference is {{reference}}.',
    nl: '{{shop}}: {{amount}} is goedgekeurd en wordt door onze medewerkers aan u uitbetaald. Uw kenmerk is {{reference}}.',
    hi: '{{shop}}: {{amount}} मंज़ूर हो गए हैं और हमारे कर्मचारी आपको इसका भुगतान करेंगे। आपका संदर्भ {{reference}} है।',
  },
  payout_withdrawn: {
    en: '{{shop}}: your return {{reference}} has been cancelled, so the refund of {{amount}} will not be paid. The goods remain yours.',
    nl: '{{shop}}: uw retour {{reference}} is geannuleerd, dus de {{amount}} wordt niet uitbetaald. De artikelen blijven van u.',
    hi: '{{shop}}: आपकी वापसी {{reference}} रद्द कर दी गई है, इसलिए {{amount}} का रिफ़ंड नहीं दिया जाएगा। सामान आपका ही रहेगा।',
  },
  payment_pending: {
    en: '{{shop}}: we have asked your bank to refund {{amount}}. We will tell you when it has gone through.',
    nl: '{{shop}}: we hebben uw bank gevraagd {{amount}} terug te storten. U hoort van ons zodra dat is gelukt.',
    hi: '{{shop}}: हमने आपके बैंक से {{amount}} लौटाने को कहा है। पूरा होते ही हम आपको बताएँगे।',
  },
  payment_failed: {
    en: '{{shop}}: our refund of {{amount}} did not go through. The money is still yours, and we will pay it another way.',
    nl: '{{shop}}: onze terugbetaling van {{amount}} is niet gelukt. Het bedrag blijft van u en we betalen het op een andere manier.',
    hi: '{{shop}}: {{amount}} का हमारा रिफ़ंड पूरा नहीं हो सका। यह पैसा आपका ही है और हम इसे दूसरे तरीके से लौटाएँगे।',
  },

  tender_card: { en: '{{amount}} to your card', nl: '{{amount}} op uw kaart', hi: '{{amount}} आपके कार्ड में' },
  tender_upi: { en: '{{amount}} by UPI', nl: '{{amount}} via UPI', hi: '{{amount}} UPI से' },
  tender_person: {
    en: '{{amount}} through our staff',
    nl: '{{amount}} via onze medewerkers',
    hi: '{{amount}} हमारे कर्मचारी द्वारा',
  },
  tender_door: {
    en: '{{amount}} off the amount due',
    nl: '{{amount}} minder te betalen',
    hi: 'देय राशि में {{amount}} की कटौती',
  },
  tender_gift_card: {
    en: '{{amount}} as gift card balance (code {{code}})',
    nl: '{{amount}} als cadeaukaarttegoed (code {{code}})',
    hi: '{{amount}} गिफ़्ट कार्ड बैलेंस के रूप में (कोड {{code}})',
  },
  tender_store_credit: {
    en: '{{amount}} as store credit (code {{code}})',
    nl: '{{amount}} als winkeltegoed (code {{code}})',
    hi: '{{amount}} स्टोर क्रेडिट के रूप में (कोड {{code}})',
  },

  staff_subject: { en: 'Makegood: case {{reference}}' },
  approval_requested: { en: 'Case {{reference}} needs a decision by {{deadline}}. {{why}}' },
  approval_reminder: { en: 'Case {{reference}} has waited for a decision since {{since}}.' },
  approval_escalated: { en: 'Escalated: case {{reference}} has waited for a decision since {{since}}.' },
  approval_updated: { en: 'Case {{reference}}: the approval is {{status}}.' },
  amount_due_changed: { en: 'Order {{order_id}}: collect {{due}} at the door.' },
  payout_needed: {
    en: 'Case {{reference}}: pay the customer {{amount}}, then confirm it as paid out. The order is {{order}}.',
  },
  payout_called_off: { en: 'Case {{reference}} is cancelled. Do not pay the customer {{amount}}.' },
  attention_customer_untold: {
    en: 'Case {{reference}}: the customer could not be reached. Tell them in person, or add a way to reach them.',
  },
  attention_payment_failed: {
    en: 'Case {{reference}}: a refund has failed, or cannot be confirmed. Open the case to settle it.',
  },
  attention_overdue: { en: 'Case {{reference}} is overdue and still waits for {{waiting_for}}.' },
  attention_no_workflow: { en: 'Case {{reference}} is open but has no running workflow. Resume it.' },
  attention_parked: {
    en: 'A step of case {{reference}} keeps failing. Ask an engineer to look at it in Temporal Web, then resume the case.',
  },
  attention_stalled: { en: 'Case {{reference}} is making no progress. Ask an engineer to look at it in Temporal Web.' },
} as const;
