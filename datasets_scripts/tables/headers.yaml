# What a table's headers mean. Model-written.
#
# A pattern must match a whole header, in lower case and with nothing but its letters and digits: "Acc #" is `accnumber`.
# NUMBER stands for `number` below. Where two columns have one role, that of the earlier pattern is used.
# A section's column also goes by any heading of that section in clinical/sections/headings.yaml.

number: number|num|nbr|nr|no|id|identifier|code
# Words that may stand before or after a header without changing its meaning.
qualifiers: anon(ymi[sz]ed|ymous)?|deid(entified)?|hash(ed)?|pseudo(nymi[sz]ed)?|ris|pacs|dicom|local|primary

roles:
  accession:
    - (exam|study|order|rad|radiology|imaging)?(accession|accn|acsn|access)NUMBER
    - (exam|study|order|rad|radiology|imaging)?(accession|accn|acsn)
    - (exam|study)?accNUMBER?
    - "00080050"
  study_uid:
    - study(instance)?i?uid
    - siuid|studyinstanceid|0020000d
  # DICOM's Study ID is often just 1, so these count only where there is neither of the above.
  study_number:
    - studyid
    - (exam|examination)(id|identifier|number|num|nbr|no)
    - reportid
  patient_id:
    - patientid
    - subjectid
    - (patient|pat|pt)?(id)?mrnNUMBER?(patientid)?
    - (patient|pat|pt)?(medicalrecord|medrec|mr)NUMBER
    - (patient|pat|pt|subject|subj|person|participant)(NUMBER|key|uid)
    - (patient|pat|pt)?(nhs|chi|hospital|hosp|ur|chart)(number|num|nbr|no)
    - pid|e?mpi|urn|00100020
    - patient
  # These two keep two patients out of one study.
  patient_name:
    - (patient|pat|pt)s?(full|last|family|sur|first|given)?name
    - (last|family|sur|first|given)name|00100010
  birth_date:
    - (patient|pat|pt)?s?(dob|born|birth(date|day|year|dt|dttm)|(date|year)ofbirth|yob)(d?dmmy+|mmddy+|y+mmdd)?|00100030
  study_date:
    - (study|exam|examination)(date|datetime|datetimeutc|dt|dttm)|dateof(study|exam|examination)|00080020
    - (exam)?(acquisition|performed|procedure|service|scan|completed|completion)(date|datetime|dt|dttm)|dateofservice|dos
    - date(time)?
  image:
    - images?
    - (image|img|film|dcm|xray|cxr|png|jpg)s?(file)?(path|file|name|filename|location)s?
    - (full)?(file)?paths?
    - files?(names?|location)?
    - imageindex|referencedfileid|img|films?|dicom
  # Every one of these is read, as well as the column above.
  another_image:
    - (frontal|lateral|lat|pa|ap)(image|img|film|file|path)(path|file|name)?
    - (image|img|film|file|path)(path|file|name)?(frontal|lateral|lat|pa|ap|[1-9])(path|file|name)?
  view:
    - views?
    - projection
    - view(position|name|code)
    - frontal(or)?lateral
  report:
    - reports?
    - (rad|radiology|final|full|signed)?(report|rpt|result)(text|txt|body|content|narrative)
    - (rad|radiology|radiologists?|diagnostic|imaging|final|full|signed)report
    - text|fulltext|narrative
  # Every one of these is read.
  addendum:
    - (report|rpt)?(addendums?|addenda|amendments?|corrections?)(text|txt|body|notes?|report)?[0-9]*
