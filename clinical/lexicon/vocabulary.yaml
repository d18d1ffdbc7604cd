# The words of radiology reports that are not concepts, by kind. Model-written; docs/annotator.md explains their use.
#
# A sentence is harmless only if each of its words is known, here or in the lexicon, and stands where it does no harm.
# So a missing word costs a needless line in an impression, and a word of the wrong kind can hide a finding.
# `words` are single words, and `phrases` are written as in the lexicon, with 0 for any number. The longest wins.
kinds:
  # Words that say nothing by themselves.
  glue:
    words: >
      a an the and or nor of in on at to for from by with as is are was were be been being has have had having do does
      did there their its it s this that these those both either each all any other otherwise else remaining remainder
      rest also too well overall again yet still currently presently today now here which where when so thus therefore
      however but although though while within throughout over along across about around near between under beneath
      below above behind upon into onto per via than such including include includes included regarding respect
      specifically particularly especially namely additionally addition furthermore moreover besides apart aside grossly
      essentially basically generally relatively very more most radiographically radiologically clinically
      roentgenographically entirely completely fully totally perfectly equally similarly likewise respectively
      definitely definitively clearly convincingly readily reliably appreciably significantly substantially obviously
      evidently apparently largely everywhere elsewhere anywhere approximately approx roughly i we my our yes please
      made given allowing considering accounting expected usual thought felt believed considered deemed judged remain
      remains remained continue continues maintain maintains keep keeps stay stays age patient patients pt habitus adult
      child infant time point extent far possible degree terms regard regards incidental incidentally become becomes
      became residual residuals result note e g eg ie etc some known assessed evaluated examined imaged depicted covered
      visualized visualised radiographic radiologic radiological roentgenographic conventional plain current due only
      indeed two three four five many they them itself themselves whole entire already exactly even evenly during
      against according alongside beside then hence just quite really reasonably certainly presumably consistently
      constantly globally broadly virtually practically simply merely evaluable assessable examinable evaluation
      evaluate assess judge judging regarded accordingly commensurate corresponding corresponds correspond account
      accounts explain kept held returned return returns taking standpoint perspective context nature character
      respective various used use using case hereby herein whose what us me six seven eight nine ten young full
      reasonable continuing consequence initial initially setting transversely primarily stated miscellaneous causes
      causing relates ageing aging matches accurately precisely collaterally uniformly wholly absolutely altogether
      overtly frankly visibly demonstrably discernibly noticeably notably importantly finally lastly firstly secondly
      kindly despite constraint constraints whilst amongst among toward onwards once sex gender build stature ones pair
      anticipated freely figure explorable visualisable analysable analyzable site sites symbols athletic
    phrases: [as far as, in particular, for example, top, upper limit|limits|range|end, limits of, range, (x) xxxx,
      in keeping, as is|are, in line with, in progress]
  # Looks like a denial, and only plays a finding down.
  dismissal:
    phrases: [no|without (clinical|pathological) consequence|significance|relevance, of no (clinical) concern]
  # Says that something was seen.
  observed:
    words: >
      seen noted identified demonstrated observed detected found visible evident apparent appreciated shown present
      appreciable discernible discerned detectable identifiable demonstrable recognized recognised recognizable revealed
      documented encountered delineated displayed appear appears appeared appearing seem seems look looks show shows
      showed showing demonstrate demonstrates demonstrating reveal reveals display displays exhibit exhibits see
      identify detect find presents contain contains recognisable visualizable perceptible emerged emerge depict depicts
      disclose disclosed discloses confirm confirms confirmed verified noticed noticeable ascertained established
      evidenced highlighted objectified affect affects involve involves involving exist exists occupy faintly
    phrases: [made out, picked up]
  # "No evidence of", "no signs to suggest": what is denied is what follows.
  carrier:
    words: >
      evidence sign signs feature features finding findings suggestion area areas focus foci cause etiology aetiology
      explanation source stigmata manifestation manifestations correlate presence change changes image images sequela
      sequelae suspicion type kind form amount anything picture formation proof
    phrases: [indication|indications of]
  structure:
    words: >
      structure region portion part aspect segment segmental lobar field zone space side level border margin angle
      recess dome cupola leaflet tissue wall cage framework envelope skeleton anatomy organ system tree root thorax
      thoracic intrathoracic hemithorax hemithoraces pulmonary cardiopulmonary cardiovascular cardiothoracic
      cardiomediastinal parenchyma parenchymal pleuroparenchymal pleuropulmonary pleuro broncho bronchovascular
      bronchopulmonary peribronchovascular peribronchial vessel vasculature vascularity vascular vein venous artery
      arterial great circulation airway airways airspace alveolar bronchus bronchi bronchial tracheobronchial carina
      carinal subcarinal fissure fissural interlobar stripe interface window aortopulmonary paratracheal paraspinal
      paravertebral paramediastinal paracardiac retrosternal retrocardiac subdiaphragmatic infradiaphragmatic
      supradiaphragmatic supraclavicular infraclavicular subpleural extrapleural extrathoracic cardiophrenic
      costodiaphragmatic phrenicocostal costovertebral costochondral costal intercostal phrenic sinus sinuses hila hili
      hilus atrium atria atrial ventricle ventricular chamber valve mitral tricuspid coronary annulus annular arch knob
      knuckle ascending descending thymus thymic esophagus oesophagus esophageal stomach gastric colon spleen
      gallbladder pancreas biliary duct ureter bladder uterus ovary prostate appendix quadrant epigastric epigastrium
      bony bone osseous skeletal osteoarticular cortex cortices cortical medullary trabecular girdle sternoclavicular
      acromioclavicular glenohumeral ac manubrium glenoid acromion humeri scapulae head shaft body bodies disc disk
      intervertebral endplate pedicle facet column thoracolumbar cervicothoracic dorsal cartilage ligament tendon
      meniscus menisci labrum muscle musculature marrow canal cord foramen foramina skin fat orbit calvarium element
      sacrum sacroiliac lumbosacral lobe substernal pretracheal fossa fossae skull cistern sulci brainstem cerebellum
      gland anterior posterior lateral medial superior inferior upper lower mid middle central peripheral proximal
      distal apical basal basilar anteriorly posteriorly laterally medially superiorly inferiorly centrally peripherally
      posterolateral anterolateral posterolaterally anterolaterally posteromedial overlying underlying surrounding
      adjacent regional main major superficial deep sided dependent midthoracic first second third fourth fifth sixth
      seventh eighth ninth tenth eleventh twelfth st nd rd th ii iii iv v vi vii viii ix xi xii cardiothymic
      cardiopleural cardiovasal pleuropericardial hilomediastinal mediastinohilar vasculo lymphatic periphery sides
      branch branches trunk plane planes frame bronchiole bronchioles parasternal presternal prevertebral paraesophageal
      infracarinal peritracheal paracardial subphrenic subhepatic hypochondrium midabdomen hemiabdomen abdomen ruq luq
      colonic intestinal intestine intestines gastrointestinal viscera visceral intraperitoneal peritoneal
      retroperitoneal mesentery mesenteric rectum iliac aorto aorticopulmonary lv la lad mammary coracoid
      coracoclavicular tuberosity chondral osteochondral articulation articulations pharynx nasopharynx larynx
      epiglottis subglottic femur tibia fibula patella radius ulna forearm hand finger thumb carpal metacarpal phalanx
      scaphoid metatarsal calcaneus talus mortise acetabulum compartment capsule bursa rotator cuff cruciate collateral
      patellar quadriceps achilles nerve thecal sac conus pituitary sella ganglia matter globe adnexa endometrium cervix
      testis testicle portal sidewall pelvis outlet bases apices points waist circulatory respiratory cor rachis
      midlower ureteral arm underside rhomboid hindfoot midfoot forefoot retrotracheal retroclavicular perihilar
      subcostal xiphoid azygoesophageal external patellofemoral calcaneal plantar malleoli malleolus flexure collecting
      intramedullary dorsolumbar hemicupola hemidiaphragms ileum pulmo falx tentorium thalamus thalami pons midbrain
      cerebrum vermis mastoid mandible maxilla hyoid vallecula valleculae adenoid tonsil oropharynx hypopharynx glottis
      thyroid adrenal pericardium myocardium omentum cecum sigmoid urethra coccyx ilium ischium pubis symphysis odontoid
      dens lamina laminae physis physes epiphysis metaphysis diaphysis olecranon interstitium vasculatures cardia
    phrases: [minor|horizontal|oblique fissure, pleural|thoracic|chest|abdominal cavity, air space,
      large|small airway|bowel|vessel, (bowel) gas pattern, bowel gas, gastric|stomach (air|gas) bubble,
      tracheal (air) column, mediastinal|paraspinal|paravertebral line,
      cardiac|heart|mediastinal|hilar|cardiomediastinal|aortic|central|vascular|diaphragmatic|tissue shadow,
      shadow of the heart|mediastinum|aorta, retrosternal clear space, gray|grey white (matter) (differentiation),
      (pulmonary) blood flow, low|high svc|trachea|superior, thymic sail (sign), edge of the film|image, middle shadow,
      gas distribution, thymic|psoas|renal|liver|gastric|clavicular|rib|scapular shadow, cul de sac, cul de sacs,
      cardiovascular|vessel|cardiothymic shadow]
  attribute:
    words: >
      contour silhouette outline shape configuration configured shaped morphology appearance appearances pattern marking
      markings distribution density attenuation translucency transradiancy transparency radiolucency aeration inflation
      expansion ventilation alignment height heights mineralization mineralisation texture architecture surface profile
      curvature lordosis signal echotexture echogenicity limits limit status condition perfusion flow thickness depth
      design relationship relationships tapering taper tapers branching arrangement symmetry proportion proportions
      length lucidity pneumatization pneumatisation transparence detail visualization definition content contents
      outlines representation lucency distributed pressure parameters reflections profusion continuity integrity relief
      tone congruence
  size:
    words: >
      size sized diameter dimension dimensions width volume volumes transverse measure measures measuring measured
      measurement cm mm centimeter centimetre millimeter millimetre x maximum maximal up ratio percent fifty caliber
  ratio:
    phrases: [ctr, cardiothoracic ratio|index, cardio thoracic ratio|index, ct ratio, heart spans|occupies|fills]
  position:
    words: >
      position positioned positioning located location situated placed lie lies lying situs orientation oriented axis
      course
  # Calls its subject normal, beside the lexicon's `normal` cues.
  normal:
    words: >
      normally unremarkably inconspicuous inconspicuously preserved maintained symmetric symmetrical symmetrically
      smooth smoothly regular regularly crisp sharply distinct free patent centered centred aligned satisfactory
      satisfactorily adequate adequately appropriate appropriately good physiologic physiological aerated inflated
      expanded ventilated translucent transradiant nad nondilated nondistended nonobstructive nonenlarged unenlarged
      nonwidened undisplaced slender correct correctly proper properly optimal optimally acceptable healthy
      uncomplicated anatomic anatomical solitus unobstructed dry equal natural open conserved compensated slim unbroken
      uninterrupted unimpaired undisturbed unaffected unexceptional ordinary ok okay permeable radiolucent contoured
      defined delimited demarcated homogeneous uniform balanced unfused nonacute nondeviated nonpathologic reassuring
      excellent sufficient sufficiently respected harmonious orthotopic unwidened noncongested uncongested empty united
      norm pervious inflate inflates outlined structural structured homogeneously habitual transparent normality concave
      thin benign pneumatized nonpathological uneventful unsuspicious nonsuspicious nonremarkable intactness eutopic
      normodistended normoexpanded normoconformed unshifted nonshifted undeviated anatomically physiologically naturally
      competent mineralized mineralised ossified domed arched deflate unimpeded
    phrases: [well defined|delineated|outlined|demarcated|marginated|seated|positioned|placed|sited,
      is|are|remains central, centrally placed|located|positioned|situated, trachea|mediastinum central,
      central trachea|mediastinum, non dilated|obstructive|distended|widened, age appropriate, as expected,
      of average size, expected position|location, within (the) expected|physiological|physiologic (size) limits|range,
      angle|angles (are) acute, within limits, usual position, within the limits, within (the) norm, in order, in line,
      (the) middle|median|central position, left sided (aortic) arch, (aortic) arch is left sided, in the middle,
      reach|reaches|extend|extends (out) (to) the (chest) wall|periphery, stripe|stripes (is|are) thin, in (the) norm,
      stomach|gastric (bubble) (is) on the left, less than half (of), appear|appears|is|are located,
      re expanded|inflated, non deviated|shifted, normal gas distribution|pattern, mediastinum is narrow,
      not remarkable, look|looks|appear|appears|is|are fine, lie|lies (flush) against|along the chest|thoracic wall,
      (everywhere) adjacent to the chest|thoracic wall, "angle|angles : acute", left sided cardiac apex,
      (aortic) arch is on the left, aortic xxxx is on the left, of vascular morphology|appearance|configuration,
      developing normally, air filled, markings continuing|extending|continue|extend beyond (it),
      (aortic) arch left sided, integrity of, twelve pairs of ribs, twelve ribs, can be seen freely,
      freely visible|seen|visualized, (in) its|their usual|expected|proper place|position|location,
      hila|hilum are|is vascular, dome|domes are|is convex, cortex is continuous, continuous (sternal) cortex,
      empty equally, acute angles, angle|angles are well visualized|seen]
  # Grades or qualifies a finding, and is no finding itself.
  qualifier:
    words: >
      significant substantial definite definitive obvious gross overt frank convincing discrete dominant sizable
      sizeable specific nonspecific relevant additional further associated superimposed measurable meaningful notable
      noteworthy particular confluent localized localised circumscribed radiopaque radiodense opaque single solitary few
      subtle faint fine little less senescent related early primary secondary typical characteristic multifocal
      unilateral round rounded oval dense densely punctate coarse prominent one partially partly somewhat mostly
      predominantly mainly layering exaggerated relative flowing marginal bridging generalized generalised subcentimeter
      surgical another same discreet modest metallic metal rudimentary heavily thick narrow treated developmental
      congenital degenerated fibrocalcific osteophytic subchondral hyperdense vague fluffy long short temporary
      permanent extremely highly partial true dedicated rightward leftward midway solidly rim fleck calcium deformans
      concurrent older remodelled remodeled
    phrases: [non specific, age related, well circumscribed, benign appearing]
  # Harmless when denied, and never otherwise.
  abnormal:
    words: >
      acute acutely subacute active suspicious concerning worrisome abnormal abnormally abnormality anomaly pathology
      pathologic pathological pathologically disease disorder process lesion injury trauma traumatic posttraumatic
      complication defect deformity distortion destruction destructive erosion erosive lysis lytic blastic osteolytic
      osteoblastic sclerosis sclerotic aggressive expansile periosteal reaction irregularity irregular discontinuity
      disruption break step offset displacement malalignment subluxation separation diastasis angulation depression
      depressed compression compressed collapse narrowing narrowed widening widened enlargement enlarged dilatation
      dilation dilated distension distention distended thickening thickened swelling swollen prominence fullness bulge
      bulging elevation elevated flattening flattened blunting blunted obliteration obliterated effacement effaced
      obscuration obscured blurring blurred indistinct indistinctness deviation deviated shift shifted asymmetry
      asymmetric asymmetrical retraction tenting trapping redistribution engorgement engorged plethora oligemia
      congestion congestive stasis overload failure decompensation inflammation inflammatory infiltrative infective
      infectious infiltrating exudate exudative exudation condensation fluid collection accumulation gas lucent shadow
      shadows air cyst cystic cavity hemorrhage haemorrhage bleed bleeding clot thrombus embolus emboli infarct
      infarction ischemia obstruction occlusion stricture perforation rupture tear leak fistula herniation hernia
      protrusion extrusion impingement stone calculus calculi ascites adhesion plaque spiculated spiculation irregularly
      lobulated cavitating necrotic malignant metastatic noncalcified miliary bulky comminuted flail nonunion loosening
      migration migrated kink kinking breakage broken dehiscence recurrence recurrent reactivation involvement invasion
      spread deposit alteration septal cuffing artifactual retained enhancement restriction polyp torsion hardware
      object material crowding mucus plugging pneumatosis ileus dextrocardia displaced cap capping fragment fragments
      blood pus disrupted deformed deformation callus gap accentuated accentuation pronounced densification
      hypotransparency hyperlucency elongated splaying splayed straightening compromise encroachment impairment
      disturbance insufficiency dehiscent instability slippage residue residua scalloping notching sclerosed erosions
      bleb activation exacerbation pneumoconiotic opacified congested edematous contraction contracture bulges
      calcinosis tumefaction trapped encephalomalacia extravasation herniated bulged aneurysmal debris sludge shadowing
      malunion avulsion impaction subluxed radiopacities hyperdensity hypodensity extraluminal stenosed remarkable
      untoward unusual peculiarity particularity barotrauma syndrome distorted derangement distortions rarefaction
      goiter goitre strain outgrowth incongruity tumefactions opacifying departure deviations anomalies sinister fresh
    phrases: [mass effect, non calcified, not calcified, space occupying, soft tissue density, high density,
      septal line, step off, air trapping, tree in bud,
      focal|pathological|pathologic|specific|inflammatory|traumatic change, post specific|traumatic,
      right (sided) (aortic) arch, right sided aorta, intrathoracic stomach|kidney|bowel, far from, in activity,
      than normal, outside (of) (the) normal, foreign material|object, loss of, features|signs of activity,
      character of activity, anything but, across|crosses|crossing|beyond|past|off|of|from (the) midline,
      finding|findings of note|concern, nothing (else|further|more) of note|concern|significance|importance,
      change|changes|abnormality|abnormalities of note|concern|significance]
  # Variants and things outside the patient, which may stay out of an impression.
  incidental:
    words: >
      piercing jewelry jewellery necklace bra clothing braid snap dressing dressings gown buttons zipper backboard
      collar pad pads mask sticker stickers dots underwire phleboliths phlebolith enthesophyte nipple nipples rods
      screws anchors annuloplasty vertebroplasty kyphoplasty orif thyroidectomy lumpectomy expander occluder variant
      bifid hair hump gallstone cholelithiasis enchondroma clipping wear sensor ecg ekg glucose limbus
    phrases: [nipple|breast shadow|marker|ring|piercing|silhouette, skin fold, azygos|azygous lobe|fissure,
      accessory fissure, cervical|bifid rib, (epicardial|pericardial|cardiophrenic|mediastinal) fat pad,
      epicardial|pericardial fat, normal|anatomic|anatomical variant, bone island,
      breast implant|prosthesis|augmentation, ecg|ekg|monitor|monitoring|telemetry lead|electrode|wire|sticker,
      monitoring|external device, oxygen tubing, age related change, senescent change,
      summation|superimposition (artifact|artefact|shadow), nuchal ligament,
      old|remote|healed|chronic (post) traumatic|posttraumatic change|deformity, old|remote|healed injury|trauma,
      (external) (cardiac) monitor lead, accessory azygos fissure|lobe, hair artifact|braid,
      elongation|sclerosis of the (thoracic) aorta|aortic (arch), aortic elongation, elongated (thoracic) aorta,
      aorta is (mildly|slightly) elongated, breast prostheses, gastric band, pacing|defibrillator|defibrillation pad,
      age appropriate|related degeneration, old|remote|healed|chronic (healed) deformity, growth plate,
      schmorl (s) node, increased|prominent pericardial|epicardial fat, prominent rib|costal cartilage, pectoral shadow,
      aorta (is) (mildly|slightly) elongated, "aorta : (mild|slight) elongation|elongated", fleck|flecks of calcium,
      os acromiale, rhomboid fossa, interposed colon, colonic interposition, thymic sail (sign), colon is interposed]
  # The parts of a device, and the verbs of its course.
  device:
    words: >
      tip tips lead leads wire wires electrode limb lumen dual double triple biventricular bipolar tunneled indwelling
      approach jugular subclavian internal ij femoral cephalic brachial pectoral prepectoral pocket hemodialysis
      dialysis infusion chemotherapy power terminates terminate terminating termination ends end ending projects project
      projecting projected overlies overlie courses coursing passes passing extends extending extend traverses enters
      reaches reaching sits runs directed through beyond past junction brachiocephalic innominate confluence appendage
      fundus antrum duodenum jejunum ge gastroesophageal inlet placement place inserted insertion implanted implantation
      sited situ median midsternal fixation plate screw rod anchor cerclage graft marker device continuous pacing
      towards line lines drain drains sheath introducer cannula probe ring closure band mesh recorder reservoir balloon
      cross crosses crossing span spans follow follows reach descends transition orotracheal vagal repair umbilical
      drainage leadless
    phrases: [side port|hole, dual|single chamber, status post, s/p]
  # Puts a device in the wrong place.
  misplaced:
    words: >
      malposition malpositioned malpositioning misplaced misplacement misdirected dislodged dislodgement dislodgment
      coiled coiling coils curled curls looped loops looping kinked disconnected incorrectly wrongly
    phrases: [too high|low|deep|far|short|proximal|distal, high|low lying|riding, has|have pulled|backed out,
      has|have rotated|moved|flipped|retracted|shifted|twisted|slipped, valve|filter|stent is tilted,
      has|have come|fallen out, lead|leads (has|have) (been) pulled|withdrawn|retracted]
  technique:
    words: >
      pa ap frontal posteroanterior anteroposterior view views projection projections radiograph radiographs radiography
      film films xray cxr skiagram roentgenogram exam examination study studies imaging technique technical technically
      portable mobile bedside supine erect upright semi semiupright semierect recumbent semirecumbent sitting seated
      standing decubitus lordotic oblique inspiratory expiratory inspiration expiration effort digital obtained
      performed acquired taken submitted provided reviewed received consists consist interpretation quality diagnostic
      exposure exposed penetration penetrated underpenetrated overpenetrated underpenetration underexposed overexposed
      rotated rotation magnification magnified artifact artefact motion subtraction energy dose routine standard
      emergency urgently mode ct mri scan ultrasound contrast intravenous oral axial coronal sagittal multiplanar
      sequence reformatted reconstruction administration noncontrast unenhanced shielded cassette overlap overlapping
      factors differences positional repeated protocol report description procedure biopsy thoracentesis bronchoscopy
      puncture bed lat radiogram recording departmental prone inhalation exhalation coverage visit ed department ward
      pacs archive read scout overview magnifies accentuates exaggerates posture rotational tilt tilted p ris sections
      administered shielding admission preadmission radiographed inspired centring centering collimation kv mas
      apicolordotic swimmer swimmers radiographer outpatient inpatient review fluorography fluorogram shield
      resuscitation intervention treatment therapy viewed direct
    phrases: [x ray, postero anterior, antero posterior, lateral view|projection|radiograph|film|image|chest,
      (frontal|pa|ap) and (left) lateral, 0 image, left|right lateral view|projection|decubitus, dual energy,
      lying position, follow up (chest) radiograph|film|exam|examination|study, trauma bay|board|series,
      in the (pacs|ris) system, on call, a p, single (portable) (upright|supine|erect) (frontal|ap|pa|portable) (chest)
      view|radiograph|film|image|projection, in two|0 planes, skin|radiopaque|bb marker, trauma team]
  # Says what the film cannot show.
  limitation:
    words: limited limiting limitation suboptimal degraded degrades obesity chin obese
    phrases: [limit|limits (the) (full) evaluation|assessment|sensitivity|detail|interpretation|exam|examination|study,
      evaluation|assessment (of), (large) body habitus, excluded from, cut off,
      not (fully|completely|entirely) included|imaged, incompletely|partially imaged|included|visualized,
      out|outside|beyond (of) the field of view, field of view, chin obscures|overlies|obscuring,
      exaggerated|accentuated|magnified by, poor|scarce|limited|reduced quality|penetration|technique|exposure,
      diagnostic value, not well|fully|adequately evaluated|assessed|characterized,
      incompletely|partially evaluated|assessed, angle|angles|sulcus|sulci|apex|apices|base|bases (is|are) excluded,
      asymmetry of (the) (patient) (s) positioning|position, asymmetric|asymmetrical (patient) position|positioning,
      position|positioning|positional (shows) asymmetry, for|to the (slight) asymmetry,
      position asymmetric|asymmetrical, incomplete|reduced inspiration|inhalation|inspiratory,
      reduced|limited diagnostic value, outside (of) the scope|range, out of (the) examination range,
      expiratory|expiration|exhalation position|positioning|setting,
      size cannot|can't be (accurately|reliably|adequately) assessed|evaluated|judged,
      size is difficult to assess|evaluate|judge, size (is) not (accurately|reliably) assessable|assessed,
      image|film|radiograph is (slightly) asymmetric|asymmetrical]
  comparison:
    words: >
      prior priors previous previously earlier preceding last recent comparison comparisons compared comparing since
      interval interim available dated date ago yesterday baseline described reported mentioned before day week month
      year hour am pm january february march april june july august september october november december outside onset
      winter summer spring autumn former formerly
    phrases: [old film|study|radiograph|exam, 0 may 0, may 0 0]
  # Who was told.
  communication:
    words: >
      discussed communicated telephoned phoned called notified informed relayed conveyed paged acknowledged dictated
      signed transcribed
    phrases: [thank you, read back, end of report]
  # Opens a referral. A colon after it makes all that follows the referral.
  referral:
    words: history hx indication reason referral referred request requested
    phrases: [clinical history|information|indication|question|data|details|context|note,
      reason for (the) exam|study|examination,
      referral data|details|information|diagnosis, data from (the) referral, 0 (year|yr|month) old, 0 yo, 0 y / o,
      evaluate|assess for, patient with, presents|presenting with, h/o, pre op|operative|employment, preop,
      preoperative]
  symptom:
    words: >
      cough coughing fever febrile pain dyspnea dyspnoea sob wheeze wheezing hemoptysis haemoptysis hypoxia hypoxemia
      syncope palpitations fatigue weakness chills malaise smoker smoking fall screening male female man woman
      productive pleuritic tenderness symptom symptoms asthma hypertension diabetes pregnancy pregnant desaturation
      crackles
    phrases: [shortness of breath, short of breath, weight loss, night sweats]
  advice:
    words: >
      recommend recommends recommended recommendation advise advised advisable advice warranted warrant warrants should
      needs needed need requires required require merits obtain correlation repositioning reposition advance advancing
      advancement retract withdraw consultation consult refer must adv rec
    phrases: [is|are indicated, correlate clinically|with|for, clinically correlate, attention on|at|to,
      follow up in|to|after|with|until|is|ct|per|as, followup in|to|after|with|until|is|ct|per|as,
      in|after 0 (to) (0) day|week|month|year,
      further evaluation|characterization|assessment|workup|imaging|investigation,
      further evaluated|characterized|assessed, repeat, helpful|useful|beneficial, of benefit|value,
      to (be) checked|verified|compared|confirmed|correlated, pull back, "suggestion|plan :"]
  # With a test or a procedure, it is advice: "consider CT".
  modal:
    words: suggest suggested consider can could may might would
  condition:
    words: if unless desired concern persists persist clinical
  # Stands for a finding of the sentence before.
  reference:
    phrases: [the largest|larger|smallest|smaller|biggest|latter|former|lesion|collection|abnormality|differential]

  # How a finding has changed.
  new:
    words: new newly developed development reaccumulated reaccumulation recurred developing
    phrases: [not (previously) seen|present|visible|evident|identified previously|before,
      not previously seen|present|visible|evident|identified|noted,
      not seen|present|visible|evident|identified on|in (the) prior|previous|earlier, has|have appeared,
      (interval) placement|insertion of, has|have been placed|inserted]
  larger:
    words: >
      larger bigger increased increase increases increasing enlarging grown growing growth grew worse worsened worsening
      progressed progressing progression progressive expanding doubled deteriorated deterioration denser progredient
    phrases: [has|have (slightly|markedly|significantly|further) enlarged|widened|expanded, interval enlargement,
      more prominent|conspicuous|extensive|pronounced|confluent|numerous|dense, up from]
  smaller:
    words: >
      smaller decreased decrease decreases decreasing reduced reduction diminished diminishing improved improving
      improvement better resolving regressed regressing regression shrunk shrinking receding receded subsiding lessened
      regredient
    phrases: [less prominent|conspicuous|extensive|pronounced|confluent|numerous|dense, down from,
      almost|nearly|near|not (yet) (been) complete|completely|total|totally|full|fully|entirely
      regressed|regression|reabsorbed|resorbed|resorption|reabsorption|drained|evacuated|resolved|resolution|cleared,
      partial|partially|partly|incomplete|incompletely|almost|nearly|near|largely|mostly|some|slight|slightly|somewhat|substantially
      (interval) resolved|resolution|cleared|clearing|clearance|reabsorbed|resorbed|drained|evacuated|subsided,
      not (yet) (been) resolved|cleared|reabsorbed|resorbed|subsided,
      almost|nearly|partially|partly|largely|mostly|somewhat|not (been) abated|dissipated|evacuated, almost|nearly|near
      complete|completely|total|totally|full|fully|entirely
      drainage|evacuation|absorption|absorbed|disappearance|disappeared|gone|removal|receded|abated|subsided|settled,
      partially|partly|largely|mostly|almost|nearly|not (yet) settled, all but resolved|gone|cleared|disappeared]
  stable:
    words: >
      stable unchanged stability similar persistent persisting redemonstrated redemonstration constant unaltered static
      longstanding
    phrases: [as before|previously, long standing, not (significantly|substantially|appreciably) changed,
      nothing has changed]
  resolved:
    words: >
      resolved resolution cleared disappeared disappearance gone vanished removed removal extubated extubation
      discontinued reabsorbed resorbed subsided explanted evacuated abated eliminated dissipated dissolved settled
      remitted involuted eradicated
    phrases: [no longer, taken|pulled out, has|have been withdrawn|pulled,
      complete|completely|total|totally|full|fully|entirely (interval)
      regressed|regression|resorption|reabsorption|absorbed|absorption|drained|drainage|evacuated|evacuation|receded|abated,
      regressed|absorbed|drained|evacuated|receded completely|totally|fully|entirely, dried up, went|melted away,
      cleared up, drained to dryness,
      complete|full (radiographic|radiological) recovery|remission|involution|clearance (from|of),
      completely|fully aspirated|tapped|recovered]

# A word that is listed nowhere and has one of these endings is `abnormal`.
abnormal_endings: osis oses itis oma omas pathy megaly cele celes ectasis ectasia lysis iasis plasia trophy rrhage
  listhesis thorax

# These `normal` words are good news only of some things: an expanded rib is not an expanded lung.
subjects:
  - words: >
      aerated inflated expanded ventilated inflate inflates translucent transradiant radiolucent transparent pneumatized
      against adjacent deflate
    of: >
      lung lobe parenchyma pulmonary field zone apex apices base lingula chest thorax hemithorax hemithoraces sinus
      sinuses
      mastoid airway trachea tracheal bronchus bronchi angle recess pleura
  - words: sharp sharply crisp distinct defined delineated outlined demarcated marginated delimited contoured
    of: >
      angle sulcus sulci recess sinus sinuses costophrenic cp xxxx diaphragm hemidiaphragm diaphragmatic dome cupola
      contour border margin outline silhouette interface hila hilum hilar root vessel vasculature vascularity vascular
      marking aorta aortic heart cardiac mediastinum mediastinal cardiomediastinal cortex cortices cortical stripe
      trachea carina airway bone rib pleural fissure tissue joint
  - words: smooth smoothly
    of: >
      diaphragm hemidiaphragm diaphragmatic dome cupola contour border margin outline silhouette surface hila hilum
      hilar aorta aortic heart cardiac mediastinal cortex cortices cortical stripe trachea airway wall rib pleura
      pleural
      pleurae angle vessel
  - words: free open dry patent permeable pervious unobstructed
    of: >
      angle sulcus sulci recess sinus sinuses costophrenic space pleura pleural pleurae cavity lung field apex apices
      base airway trachea tracheal bronchus bronchi bronchial tracheobronchial hila hilum artery vein vessel canal
      foramen
      foramina cistern window diaphragm
  - {words: domed arched, of: diaphragm hemidiaphragm dome}
  - {words: empty, of: lungs pleural pleura pleurae recess sinus sinuses angle}
  - {words: homogeneous homogeneously uniform uniformly,
    of: lung field parenchyma aeration bone mineralization liver tissue}
  - {words: thin, of: stripe fissure reflection pleura pleural}
  - {words: concave, of: window aortopulmonary hila hilum hilar}
  - {words: benign, of: abdomen abdominal}

sets:
  # A line made only of these is a heading.
  headings: >
    lung lungs pleura pleurae pleural space spaces heart cardiac mediastinum mediastinal cardiomediastinal hila hilum
    bones bone bony osseous skeletal skeleton structures soft tissue tissues chest wall thorax upper abdomen airways
    airway diaphragm diaphragms vessels vasculature vascular pulmonary parenchyma parenchymal pleuro lines tubes
    devices device support hardware drains catheters surgery technique comparison other additional miscellaneous
    findings finding impression conclusion results and / & :
  # These call anatomy normal, but may as well describe a finding: "a sharp line", "a smooth mass".
  weak: >
    sharp sharply smooth smoothly regular regularly distinct clear free crisp symmetric symmetrical defined well
    delineated outlined demarcated marginated delimited homogeneous uniform radiolucent translucent open equal central
    thin
    concave benign transparent domed arched
  # Abnormal in most places, but to deny them may be a finding too: "no air in the left lower lobe".
  expected: air gas enhancement callus contraction
  # Before "normal", it says that something is not.
  departing: above below beyond past over under outside exceeds exceed exceeding than from short off almost nearly
    barely
  # A device or operation is only planned if it follows one of `preceding`, or stands with one each of the other two.
  preceding: before pre preop preoperative preoperatively preprocedure due consider need needs require requires referred
  intending: postponed deferred cancelled be will should recommended advised suggested planned considered indicated
    required needed
  installing: postponed deferred cancelled placement placed placing insertion inserted inserting implantation implanted
    sited performed
  # These lie outside the patient or in a `superficial` place. In any other they are findings.
  objects: >
    piercing jewelry jewellery necklace bra clothing braid snap snaps dressing dressings gown buttons zipper pad pads
    mask
    sticker stickers underwire rods screws anchors hair sensor lead leads electrode electrodes wire wires tubing
    implant implants
  superficial: >
    tissue tissues skin wall breast breasts axilla axillary neck arm shoulder shoulders humerus humeral glenoid scapula
    clavicle spine vertebral rib ribs sternum bone joint
  # An `abdominal` organ is out of place beside a `thoracic` word, and a `leftward` one on the right, except for its
  # `edges`.
  abdominal: stomach gastric colon colonic bowel intestine intestines intestinal liver spleen kidney viscera
  thoracic: >
    chest thorax hemithorax intrathoracic retrocardiac heart mediastinum mediastinal lung lungs pleural above
    supradiaphragmatic
  leftward: heart cardiac stomach gastric spleen arch aorta aortic
  edges: border borders margin margins contour contours silhouette outline side chambers left
  # Normal only of both lungs at once.
  two_sided: translucent transradiant radiolucent transparent homogeneous uniform empty
  # Stands for a finding that is not named.
  something: change changes focus foci area areas finding findings sequela sequelae formation stigmata
  units: cm mm centimeter centimeters centimetre centimetres millimeter millimeters millimetre millimetres ratio
  # Advice in only these words asks for nothing.
  courtesies: >
    kindly correlate correlation clinical clinically suggest suggested advise advised adv recommend recommended
    requested
    :
  # Nothing that lies in one of these is incidental: "zipper over the trachea".
  inner: esophagus trachea bronchus bronchi airway pharynx stomach canal cavity ventricle atrium artery
  # Calls its subject normal, whatever that is.
  plainly_normal: normal normally unremarkable wnl
  # What is called normal beside one of these may not be.
  doubting: doubt doubtful whether query questionable questionably might could would ?
  # An incidental finding with one of these in its name is nothing worse if it is only suspected.
  unmistakable: >
    degenerative osteopenia osteoporosis scoliosis kyphosis pectus aorta aortic crowding surgical sternotomy bypass
  # Beside a word of `communication`, it says that something was found.
  alerting: >
    critical urgent urgently emergent emergently immediately stat unexpected significant important actionable alert back
  # To deny one of these is to say that something is there.
  growing: growth enlarging growing grown increasing worsening worsened progression progressed expanding
  # To deny new or `further` ones of these, or of a finding that is not acute, leaves the old ones.
  lasting: fracture fractures lesion lesions metastasis metastases metastatic deposit deposits site sites
  further: other further additional
  # Called normal, it is still a device that has not been named.
  implanted: wire wires lead leads drain drains sheath cannula probe balloon device tip
  # A study is incomplete if an `indispensable` part is `uncovered`, and not only a `marginal` bit of it,
  indispensable: lung lungs lobe lobes hemithorax hemithoraces chest thorax base bases apex apices mediastinum
  uncovered: included imaged excluded cut field evaluated assessed visualized
  marginal: angle angles sulcus sulci costophrenic wall extreme tissue tissues spine
  # if it is `severely` `degraded`,
  severely: severely markedly very too extremely significantly substantially grossly highly badly heavily
  degraded: >
    limited limits limiting degraded degrades suboptimal poor underexposed overexposed underpenetrated overpenetrated
  # or if it is denied to be `acquired`, and what is missing is not `optional`.
  acquired: diagnostic performed obtained acquired taken submitted received provided available
  optional: contrast decubitus oblique lordotic expiratory ct mri other additional rotation motion artifact artefact
  # May stand before a word of `communication`.
  told: results critical electronically urgent immediately personally dr
  # A sentence that opens with one of these goes on about the finding before it.
  pronouns: it its this these they their which both each
  # With a denial or one of `inability` before it, it makes a doubt: "does not permit exclusion of".
  exclusion: >
    exclude excludes excluded excluding exclusion rule rules ruled ruling discount discounted dismiss dismissed
    discard discarded
  inability: >
    cannot impossible difficult hard unable preclude precludes precluding prevent prevents preventing insufficient
    inadequate limits limiting hinders hampers challenging
  # A line that ends in one of these goes on in the next.
  unfinished: >
    a an the and or nor of in on at to for from by with without as is are was were be been has have there than
    but which that any within versus vs may might could cannot not
  # The same, unless the next line plainly starts a statement.
  adjectives: >
    no pleural pulmonary focal acute airspace upper lower middle mid left right bilateral small large mild moderate
    significant definite displaced interstitial lobar cardiopulmonary vascular cardiac mediastinal osseous bony
    thoracic pericardial hilar free new suspicious active basal basilar bibasal bibasilar apical perihilar patchy
    linear calcified possible probable
  # A line that starts with one of these, with no capital, continues the one before.
  continuing: >
    and or nor of in on at to for from by with without as is are was were has have than but which that appear appears
    remain remains seen identified noted within versus vs consistent compatible suggesting suggestive concerning
    measuring likely lobe lobes zone
  # A line that starts with one of these, or ends in one of `closing`, is not wrapped.
  opening: no there the heart lungs
  closing: seen identified noted present normal clear unremarkable intact none absent unchanged
