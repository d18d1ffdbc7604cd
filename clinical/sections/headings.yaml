# The headings of a radiology report. Letter case does not matter, and each also matches with a final "s" or "(s)".
# "and" also matches "&" and "/".

sections:
  indication:
    [indication, clinical indication, indication for exam, indication for examination, indication for study,
     history, clinical history, patient history, relevant history, medical history, history of present illness, hx,
     clinical, clinical data, clinical information, clinical info, clinical detail, clinical question, clinical note,
     clinical statement, clinical diagnosis, admitting diagnosis, referring diagnosis, background, symptom,
     signs and symptom, chief complaint, underlying medical condition, history and indication, indication and history,
     clinical history and indication, reason, exam reason, reason for exam, reason for the exam, reason for examination,
     reason for the examination, reason for this examination, reason for study, reason for the study, reason for test,
     reason for the test, reason for referral, reason for request]
  comparison:
    [comparison, comparison exam, comparison examination, comparison study, comparison studies, comparison film,
     prior, prior study, prior studies, prior exam, prior imaging, previous study, previous studies, previous exam,
     reference exam, reference examination]
  findings:
    [finding, observation, technique and finding, findings and technique, procedure and finding]
  impression:
    [impression, final impression, overall impression, conclusion, final conclusion, opinion,
     impression and recommendation, impressions and recommendation, conclusion and recommendation,
     conclusions and recommendation, impression and plan, impression and conclusion, conclusion and impression]
  # Findings and impression under one heading cannot be told apart.
  combined:
    [findings and impression, finding and impression, impression and finding, findings and conclusion]
  # These end the section before them, and their text is left out.
  other:
    [exam, examination, type of examination, study, procedure, technique, protocol, recommendation, plan, notification,
     communication, attestation, disclaimer, mammography information, wet read, patient, patient name, name, patient id,
     mrn, dob, date of birth, birth date, accession, accession number, date, exam date, study date, date of exam,
     referring physician, ordering physician, radiologist, signature, signed, dictated, transcribed, cc]

# Words that mean different things at different hospitals. Each is a heading only in a report that has none above for
# that section. The same goes for a heading with words before it, such as "ANCILLARY FINDINGS".
fallbacks:
  findings: [description, result, report, interpretation, comment]
  impression: [summary, assessment, diagnosis, final diagnosis, interpretation, comment]

# A line or sentence that starts with one of these closes the report, up to the next heading.
signatures:
  [electronically signed, digitally signed, e-signed, signed by, signed off by, dictated by, transcribed by,
   reported by, read by, interpreted by, reviewed by, approved by, verified by, authenticated by, finalized by,
   authorised by, report electronically signed, this report was electronically signed,
   this report has been electronically signed, this document has been electronically signed,
   i have personally reviewed, end of report, end of impression, thank you for, sincerely]

# A line that holds only a name with one of these is a signature too.
titles: [Dr, Prof]
degrees: [MD, M.D., DO, D.O., MBBS, MBChB, FRCR, FRCPC, FRANZCR, PhD]
