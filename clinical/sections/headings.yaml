# The headings of a report. Model-written. Letter case does not matter, and a heading's words may be plural.
#
# A heading has one of a row's `words`, and one of its `also` if the row has any. Its other words are `qualifiers` or
# those of other rows, but for as many as the row allows to be `unknown`. The first row that fits applies.
# A row with `after` is vague: it opens that section once there are findings, and gives way to a plain heading.
headings:
  - {section: addendum, words: addendum addenda addended amendment amended correction corrected corrigendum erratum
      supplement supplementary supplemental revised revision overread over-read update updated postscript}
  - {section: addendum, words: second, also: read reading opinion}
  - {section: preliminary, words: wet}
  - {section: findings, words: finding, also: impression conclusion}
  - {section: indication, unknown: 3, words: indication history histories hx hpi clinical clinic clin referral referrer
      referred reason question query request background symptom complaint presentation presenting admitting referring
      provisional working underlying justification anamnesis ind indic hist rfe purpose c/o
      sx why order requesting}
  - {section: impression, unknown: 1, words: impression imp impn impr impres impress conclusion conc concl opinion
      take-home takeaway bottom synopsis judgement judgment verdict concluding inference}
  - {section: findings, after: impression, words: finding, also: summary}
  - {section: findings, after: findings, words: finding, also: additional}
  - {section: findings, words: finding find fndgs observation}
  - {section: impression, after: impression, words: summary assessment point message overall}
  - {section: recommendation, words: recommendation recommended recommend rec plan advice adv suggestion follow-up followup}
  - {section: title, unknown: 3, words: &examinations x-ray xray cxr xr radiograph radiogram radiography radiographic
      roentgenogram film pa ap p-a a-p frontal portable bedside chest thorax ct hrct cta mri mr mra ultrasound sonography
      mammography mammogram scan kub, also: compared}
  - {section: comparison, words: comparison compare compared comp prior previous old reference correlation}
  - {section: details, words: patient pt name id mrn dob birth accession acc date time age sex gender physician
      doctor provider clinician radiologist resident attending technologist technician radiographer secretary ward
      hospital address phone signature signed authorised authorized verified approved dictated transcribed cc
      notification communication attestation disclaimer nhs priority}
  - {section: technique, words: technique tech technical}
  - {section: title, words: dx, also: chest}
  - {section: indication, after: impression, words: diagnosis diagnoses dx}
  - {section: findings, after: impression, words: interpretation comment evaluation remark indicates indicate suggests}
  - {section: title, words: report, also: final}
  - {section: findings, after: findings, words: report description result narrative body appearance discussion reading}
  - {section: title, unknown: 3, words: *examinations}
  - {section: title, words: view projection, also: lateral single one two three upright erect supine decubitus oblique
      expiratory}
  - {section: technique, words: protocol exam examination study studies procedure projection view acquisition method
      methodology sequence dose dlp dap contrast modality quality}
qualifiers: a additional and at attention brief by chief code concern condition current data detail diagnostic final for
  from given home illness in info information justifying key line main medical note number of on or ordered ordering
  original past performed pertinent preliminary present problem provided radiologic radiological radiology relevant
  reported requested plane service sign statement supplied take test text the this to today type with imaging image
  anteroposterior posteroanterior lat left right lying sitting single-view one-view two-view seated standing recumbent
  semi-erect semi-upright semi mobile plain digital expiration expiratory inspiration inspiratory lordotic including
  position without obtained taken dated rib series routine only v am pm hours abdomen shows show reveals demonstrates

# These may be misspelt, and may follow other words on a line: "no effusion IMPRESSION:".
main: findings impression conclusion indication comparison addendum technique history

# A line or sentence that starts with one of these closes the report.
signatures:
  [electronically signed, digitally signed, e-signed, signed by, signed off by, signed electronically, signed on,
   dictated by, dictated on, dictated but not, transcribed by, reported by, read by, interpreted by, reviewed by,
   approved by, verified by, validated by, authenticated by, finalized by, finalised by, authorised by, authorized by,
   attested by, co-signed by, cosigned by, electronically verified, electronically authenticated,
   electronically approved, electronically reviewed, report electronically signed, report signed, report dictated,
   report verified, report authorised, report approved, final report signed, this report was, this report has been,
   this report is, this document, this message, this examination was reported, this study was interpreted,
   i have personally reviewed, i personally reviewed, i have reviewed, i attest, i agree with, "i, the", by my electronic signature,
   end of report,
   end of impression, end of addendum, end of document, report ends, thank you, thanks for, many thanks, sincerely,
   yours sincerely, yours faithfully, kind regards, best regards, regards, workstation, confidentiality notice]
# A line that holds only a name with one of these is a signature too.
titles: [Dr, Prof, Doctor]
degrees: [MD, M.D., DO, D.O., MBBS, MBChB, FRCR, FRCPC, FRANZCR, DNB, DMRD, PhD, Radiologist, Consultant Radiologist]
