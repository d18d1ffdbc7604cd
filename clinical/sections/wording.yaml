# How reports are laid out. Model-written. Letter case does not matter, and a heading's words may be plural.

# A heading is one or more of a section's words, with any `qualifiers` and words of `examinations`: "Reason for this
# examination". Where it has the words of several sections, the first of them here wins: "Clinical impression".
headings:
  addendum: addendum addenda addended amendment amended correction corrected corrigendum erratum supplement
    supplementary supplemental revised revision overread over-read update updated postscript second
  preliminary: wet
  recommendation: recommendation recommended recommend rec plan advice adv suggestion follow-up followup
  comparison: comparison compare compared comp prior previous old reference correlation
  indication: indication history histories hx hpi clinical clinic clin referral referrer reason question query request background
    symptom complaint presentation presenting admitting referring provisional working underlying justification anamnesis
    ind indic hist rfe purpose
  impression: impression imp impn impr impres impress conclusion conc concl opinion take-home takeaway bottom synopsis
    judgement judgment verdict concluding inference
  findings: finding find fndgs observation
  technique: technique tech protocol exam examination study studies procedure projection view acquisition method methodology
    sequence dose dlp dap contrast modality quality
  details: patient pt name id mrn dob birth accession acc date time age sex gender physician doctor provider clinician
    radiologist resident attending technologist technician radiographer secretary ward hospital address phone
    signature signed authorised authorized verified approved dictated transcribed cc notification communication attestation disclaimer nhs priority
qualifiers: a additional and at attention brief by chief code concern condition current data detail diagnosis diagnostic
  dx final for from given home illness in info information justifying key line main medical no note number of on or ordered
  ordering original past performed pertinent preliminary present problem provided radiologic radiological radiology
  read relevant report reported requested requesting service sign statement summary supplied take technical test
  text the this to today type with assessment description comment result interpretation

# Words that head different sections at different hospitals: before any findings, and after them. With no second
# section, the heading stays in the text as a sub-heading.
vague:
  report: [findings]
  description: [findings]
  result: [findings]
  narrative: [findings]
  body: [findings]
  appearance: [findings]
  discussion: [findings]
  reading: [findings]
  interpretation: [findings, impression]
  comment: [findings, impression]
  summary: [impression, impression]
  assessment: [impression, impression]
  diagnosis: [indication, impression]
  point: [impression, impression]
  message: [impression, impression]
  overall: [impression, impression]
  evaluation: [findings, impression]
  remark: [findings, impression]
  diagnoses: [indication, impression]
  dx: [indication, impression]

# The name of an examination heads its findings. It has one of `examinations`, and mostly these and `examination_words`.
examinations: x-ray xray x-rays cxr xr radiograph radiogram radiography radiographic roentgenogram film view projection
  pa ap p-a a-p frontal portable bedside chest thorax ct hrct cta mri mr mra ultrasound sonography mammography mammogram
  scan kub imaging image exam examination study
examination_words: a and anteroposterior posteroanterior at lateral lat left right single one two three upright erect supine
  lying sitting single-view one-view two-view seated standing recumbent semi-erect semi-upright semi decubitus mobile plain digital expiration expiratory
  inspiration inspiratory oblique lordotic including position patient in of the on with without contrast performed obtained taken dated from
  compared to rib series routine only v am pm hours report final abdomen shows show reveals demonstrates ___
# After the name of an examination these head an impression: "Chest X-ray indicates:".
concluding: indicates indicate suggests suggest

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

# Regular expressions that tell what a statement is, where no heading does.
statements:
  # Asks something of the radiologist, whatever it names.
  request:
    - ^(?!.{0,80}\b(?:is|are) (?:\w+ )?(?:limited|suboptimal|difficult|hampered|precluded))(?:please|pls|eval\w*|assess\w*|r/o|rule out|query|question\w* (?:of|for)|check|confirm|exclude|look for|to (?:assess|evaluate|exclude|rule|check)|for (?:assess|eval)\w+|referred|request\w*|(?:clinical )?concern for)\b
    - ^(?:an? |this |the patient is an? )?(?:\d+|_+|x{3,})[ -]?(?:years?|yrs?|y|months?|days?)[ /.-]?(?:old|o)\b
    - ^(?:\d+|_+) ?[mf]\b|\s//\s
  question:
    - ^\?|\?$
  # May tell what was known before the study, but findings are worded so too.
  background:
    - \b(?:history|hx|h/o|known|s/p|status post|post-?op\w*|pre-?op\w*|admitted|presents?|presenting|presented) (?:of|with|for|to)\b
    - ^(?:known|s/p|status post|post|h/o|hx|pmh|patient|pt|suspected|suspicion|possible|recent\w*|on|now|follow[ -]?up|prior|previous\w*|treated)\b
  # Tells of the patient's illness.
  complaint:
    - \b(?:r/o|rule out|eval\w* for|assess for|please|years? old|year-old|ago|last (?:week|month|year|night)|for \w+ (?:days|weeks|months))\b
    - \b(?:cough\w*|fevers?|febrile|pyrexia|pain\w*|dyspn\w+|sob|breath\w*|wheez\w+|crackles|crep\w+|rales|sputum|ha?emoptysis|hypox\w+|desat\w*|sats|tachy\w+|syncope|fall|fell|trauma|mv[ac]|smok\w+|sepsis|septic|chills|sweats|weight loss|fatigue|malaise|weakness|confus\w+|vomit\w*|nausea|auscultat\w+|air entry|percussion|wbc|wcc|crp|leuko\w+|chemo\w*|screening|tender\w*|palpitations|asthma|hypertension|diabet\w+)\b
  # A diagnosis that a history may give as well as a film.
  illness:
    - \b(?:cancer|carcinoma|\w+oma|malignan\w+|metasta\w+|copd|emphysema|chf|failure|sarcoid\w*|fibrosis|disease|tb|tuberculosis|pneumonia|infection|aspiration|embol\w+|placement|insertion|removal|surgery|cabg|\w+ectomy)\b
  advice:
    - ^(?:suggest|recommend|advise) \w
  worsening:
    - \b(?:worse\w*|larger|bigger|progress(?:ed|ion)|deteriorat\w+)\b
  placed:
    - \bin situ\b
  label:
    - '^[\w /&,-]{2,40}:'
  # Describes what an image shows.
  description:
    - \bthere (?:is|are|has been|have been|remains?|appears?)\b
    - \b(?:seen|noted|identified|demonstrated|redemonstrated|visuali[sz]ed|visible|evident|observed|appreciated|detected)\b
    - \b(?:is|are|appears?|remains?|looks?) (?:\w+ly |again |not |now |still |otherwise )?(?:present|absent|clear|enlarged|widened|normal|unchanged|stable|intact|sharp|midline|central|blunted|elevated|tortuous|low|large|small)\b
    - \b(?:has|have) (?:\w+ly )?(?:increased|decreased|resolved|improved|worsened|developed|enlarged|cleared|been removed)\b
    - \b(?:unremarkable|within normal limits|wnl|projects?|projecting|terminat\w+|tip|silhouette|contours?|opacit\w+|opacification|costophrenic|lung (?:fields?|volumes))\b
    - ^(?:normal|clear|no (?:evidence|signs?|focal|acute))\b|\b(?:clear|normal|enlarged)\W*$
    - \b(?:not (?:enlarged|dilated|widened|displaced)|without (?:focal|evident)|(?:of|with) normal|normal in)\b
  # Leads on to what an image shows, in whatever words.
  presentation:
    - \b(?:shows?|showing|demonstrates?|demonstrating|reveals?|confirms|suggests?|new|now|concerning|suspicious)\b
  # Is about the examination or an earlier one.
  technique:
    - \b(?:x-?rays?|cxr|radiogra\w+|films?|views?|projections?|portable|frontal|pa|ap|ct|mri?|ultrasound|scan\w*|exam\w*|stud(?:y|ies)|images?|imaging|technique|acquired|acquisition|obtained|performed|reconstruct\w+|reformat\w*|sequences?|dose|dlp|administered)\b
    - \b(?:compar\w+|priors?|previous|available|dated|yesterday|earlier|same day)\b|^(?:none|nil|n/a|no|not \w+|chest|upright|erect|supine)\W*$
    - \b\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b|\b(?:19|20)\d\d\b|^[\W\d_]*(?:[ap]m)?\W*$
  # Is about people, places and paperwork.
  paperwork:
    - \b(?:hospital|clinic|cent(?:er|re)|department|dept|university|institute|radiology|radiologists?|imaging services|trust|confidential\w*|tel|fax|voice recognition)\b
    - \b(?:discussed|communicated|notified|informed|telephoned|phoned|called|paged|relayed|conveyed|acknowledged|agree)\b

# A statement that has only these, and the words of headings, says nothing of what the images show.
note_words: an are as available basis been during duty earlier emergency have hours is made mode nil none not on-call
  pacs reviewed ris same setting submitted system there urgent urgently using was were yesterday acquired day morning
  evening provided existing made none n january february march april may june july august september october november
  december jan feb mar apr jun jul aug sep oct nov dec xxxx

# Words that tell a hard wrap from the end of a statement.
lines:
  # No statement ends with these,
  unfinished: a an the no not nor or and of in on at to for from with without within by as than into over under above
    below between along near via is are was were be been has have had may might could can cannot should would which that
    but versus vs any both either neither its their this these there represent represents measuring measures
    approximately about including suggesting suggest suggests show shows demonstrate demonstrates likely possibly
    probably dr
  # seldom with these, or with a word that has one of the `adjective_endings`,
  adjectives: left right upper lower middle mid small large mild moderate severe acute new old definite significant
    tiny trace dense patchy diffuse subtle displaced sided obvious frank overt gross
  # and often with these, or with a name from the lexicon.
  final: seen noted identified present absent clear normal unremarkable intact stable unchanged enlarged sharp midline
    central limits size evident visible demonstrated visualized visualised position place situ resolved none nil yes
    negative wnl ok side bilaterally cm mm
  # No statement starts with these,
  continuing: or and nor of is are was were has have which that than but with without to from versus vs seen noted
    identified measuring
  # and many start with these.
  opening: no there the normal heart lungs small large moderate mild new stable unchanged
  # A line with only one of these answers the line before.
  answers: no none nil yes absent present negative positive normal clear unremarkable intact enlarged
  # These have a capital in the middle of a sentence.
  names: kerley swan ganz dobhoff port hickman broviac foley bochdalek morgagni hampton westermark ghon pancoast
    impella harrington nuss chilaiditi cobb dr january february march april june july august september october november
    december
adjective_endings: al ic ary ar ous ive able
