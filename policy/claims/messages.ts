export const supplierClaimTemplates = {
  claim_submitted: {
    en: '{{shop}} claims {{amount}} for defective goods: {{goods}}. The evidence is attached. Please answer by {{date}}, quoting {{reference}}.',
    nl: '{{shop}} claimt {{amount}} voor gebrekkige artikelen: {{goods}}. Het bewijs vindt u in de bijlage. Graag uw antwoord uiterlijk {{date}}, onder vermelding van {{reference}}.',
  },
  claim_reminder: {
    en: '{{shop}} still awaits your answer or credit on claim {{reference}} for {{amount}}.',
    nl: '{{shop}} wacht nog op uw antwoord of creditering voor claim {{reference}} van {{amount}}.',
  },
  claim_raised: {
    en: '{{shop}} has pulled or refunded more of the goods of claim {{reference}}, worth {{more}}. The claim is now {{amount}}.',
    nl: '{{shop}} heeft meer artikelen van claim {{reference}} uit de schappen gehaald of terugbetaald, ter waarde van {{more}}. De claim bedraagt nu {{amount}}.',
  },
  claim_to_raise: {
    en: 'More goods of claim {{reference}} were pulled or refunded, worth {{more}}. The supplier has not been told. Take it up with them.',
  },
  claim_to_lower: {
    en: 'A recount found fewer goods for claim {{reference}}, by {{less}}, so {{amount}} is due. The supplier has the higher figure. Correct it with them.',
  },
  claim_withdrawn: {
    en: '{{shop}} withdraws claim {{reference}}. No credit is due for it.',
    nl: '{{shop}} trekt claim {{reference}} in. U hoeft hiervoor niets te crediteren.',
  },
  claim_to_pass_on: {
    en: 'Claim {{reference}} for {{amount}} could not be sent to its supplier. Pass the attached evidence on yourself.',
  },
  supplier_wrote: {
    en: 'The supplier has written about claim {{reference}}. Record their answer on the claim.\n{{said}}',
  },
  claim_changed: { en: 'Claim {{reference}} for {{goods}} is {{status}} ({{amount}}).' },
  claim_silent: { en: 'Claim {{reference}} has been {{status}} since {{since}}, with no word from the supplier.' },
  claim_goods_gone: {
    en: 'Claim {{reference}} is withdrawn, because its return ended with the customer keeping the goods.',
  },
  claim_credit_undue: {
    en: 'Claim {{reference}} was credited {{amount}}, but its return ended with the customer keeping the goods. Settle that with the supplier.',
  },
};
