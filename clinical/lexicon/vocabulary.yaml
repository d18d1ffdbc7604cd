# The words of radiology reports that are not concepts, by kind. Model-written; docs/annotator.md explains their use.
#
# The grammar is written in these kinds and the lexicon's cues. A clause is harmless only if it matches the grammar, so
# a missing word costs a needless line in an impression, and a word of the wrong kind can hide a finding.
# `words` are single words, and `phrases` are written as in the lexicon, with 0 for any number. The longest wins.
# A word may have several kinds, and so may a list.
kinds:
  # Says nothing, wherever it stands.
  filler:
    words: >
      also too well overall again yet still currently presently today now here specifically particularly especially
      namely additionally furthermore moreover grossly essentially basically generally relatively very radiographically
      radiologically clinically roentgenographically entirely completely fully totally perfectly equally similarly
      likewise definitely definitively clearly convincingly readily reliably appreciably significantly
      substantially obviously evidently apparently everywhere elsewhere anywhere approximately approx roughly about i we
      my our please any all each either thought felt believed deemed judged patient patients pt s incidental
      incidentally etc radiographic radiologic radiological roentgenographic conventional plain current indeed itself
      themselves whole entire already exactly even evenly then just really reasonably certainly consistently globally
      broadly virtually practically simply merely accordingly respective various hereby herein collaterally uniformly
      wholly absolutely altogether overtly frankly visibly demonstrably discernibly noticeably notably importantly
      finally lastly kindly once do does did being having xxxx faintly freely known continue continues primarily
      evaluable assessable examinable explorable visualisable analysable analyzable underlying surrounding adjacent
      associated accompanying superimposed coexisting concurrent concomitant away made accurately uneventfully subjacent
      abnormally much typically harmoniously constantly strongly instead safely formally actually fundamentally
      principally momentarily meanwhile nevertheless nonetheless correspondingly sonographically projectionally fairly
      distinctly plainly manifestly sensibly macroscopically explored co separately reactively optimally existing
      alternatively routinely rather conventionally expectedly nearby thereof therein fortunately neatly finely strictly
      whatsoever gentle persistently
    phrases: [in particular, in addition, little|no doubt that, note that, i am, y / n, yes / no,
      as far as (can) (be) seen|visualized|assessed|assessable|visible|evaluable|judged, for age,
      for (the) patient (s) age|habitus, for (the) technique|projection, at this time, at present,
      (incidental) note is (again|also) made of, of note,
      no|without (clinical|pathological) consequence|significance|relevance,
      of no (clinical) concern|consequence|significance|relevance, for example, e g, i e, as (well) expected,
      as (previously) described|noted|mentioned|above, as a whole, to the extent seen|visualized|possible,
      where seen|visualized, on (the) (current|present|today) (s) exam|examination|study|film|radiograph|image,
      on|in this|these|today (s) exam|examination|study|film|radiograph|image|view|projection,
      in the appropriate|correct|right|proper (clinical) setting|context, in this (clinical) setting|context,
      for (a) patient of this age, in the interval|interim, in terms of, with respect|regard to,
      within the limits of (the|this) exam|examination|study|technique, in progress, of concern,
      as seen|visualized|imaged, on all sides, within the limits of (plain) radiography|technique, to be,
      in keeping with (the) (patient) (s) age, e/o, in passing, in toto, in the first place,
      as (a|an) collateral|incidental|secondary finding, for|to the (patient) (s) age,
      consistent|compatible|commensurate with (the) (patient) (s) age, due|owing|according|corresponding to (the) age,
      as expected|usual for (the) age,
      as far as (it|they) (can) (be) evaluated|evaluable|assessed|seen|depicted|imaged|shown|checked|determined,
      for (a|an) ap|portable|supine technique, in act, at (the) moment, at the present|current time,
      of (new|recent) onset, by the way, on the whole, in general, as such,
      no|without (pathological|pathologic|clinical) value|meaning|importance,
      where (it) (can) (be) assessed|evaluated|checked|assessable|evaluable,
      within the limits|limitations of (a|the|this) (chest|supine|portable|ap|single)
      film|radiograph|technique|view|projection|method,
      for (the) age of the patient, for (the) (patient) (s) stated age, for (the) age and constitution|habitus|sex,
      as far as included|evaluated|depicted, as a result, taken together,
      considering|given (the) posture|projection|position|technique|incidence,
      taking (into) account (of) the posture|projection|position|technique|incidence, for a young|elderly adult|patient,
      as well, (in|into) the bargain, taking (the|this) (supine|lying|ap) (projection|position|technique) into account,
      with certainty, in its|their entirety, at today s check, along its|their whole|entire length,
      on|at the parenchymal|pleural|mediastinal|parietal level, worthy of note, for many years, over the course,
      as|like expected, for the (age) group, for the body type|build|habitus, by the method, all round, running out,
      of (notable|appreciable|significant) abundance, entering the image, accessible to assessment, of significance,
      on (the) profile, within these|those limits|limitations, so|as far as (i|we) can tell|see|judge,
      (so|as) far as (they|it) can be seen, to date, worth mentioning, worthy of record, for the constitution,
      by this (imaging) method, requiring treatment, within the scope of the examination, at (our|my) disposal,
      for years, in other respects, on an urgent basis, with this method,
      with particular attention to (the) apices|bases, at this age, (just) as it|they did|was|were previously|before,
      on this system, on pacs, is|are an incidental finding, at the site of (the) pain|tenderness,
      on|in both view|projection|plane, there is no doubt that, without (a) doubt, no doubt]
  # More cues, beside the lexicon's.
  with:
    phrases: [along|together|associated|combined with, accompanied by]
  and likewise:
    phrases: [as is|are, and so is|are]
  # Before the occasion of a study.
  after:
    words: after following
    phrases: [(status) post, s/p]
  with doubt tangling:
    words: ±
    phrases: [with or|/ without]
  link example:
    words: including
    phrases: [such as]
  stop:
    words: whilst whose when that considering where
    phrases: [allowing|accounting for, taking into account, in view of, in (this|a) patient with, superimposed on|upon,
      state|status|condition after, but not the, accounts for, in addition to]
  # Begins a clause of its own, wherever it stands.
  opener:
    words: without
    phrases: [w/o, rather than, instead of, not associated|accompanied with|by]
  verb:
    words: >
      remained continue continues maintain maintains keep keeps stay stays become becomes became presents exhibit
      exhibits display displays showed showing demonstrating revealing appeared depict depicts disclose discloses lie
      measures measure sits retains retain possess possesses run runs presenting
    phrases: [continue|continues to, appear|appears|seem|seems to]
  preposition:
    words: >
      for across about between upon onto per via against alongside among toward towards during than as since through
      past overlies projects project projected inside regarding using
    phrases: [adjacent|next|lateral|medial|superior|inferior|anterior|posterior|peripheral|proximal|distal to,
      at the level of, in the region|area|projection of, up to, at the expense of, in projection on|onto|over,
      in the course|territory|vicinity of, in correspondence of|with|to, can seen in]
  article:
    words: this these those its their some another
  definite:
    words: this these
  # Says that something was seen.
  observed:
    words: >
      seen noted identified demonstrated observed detected found visible evident apparent appreciated shown present
      appreciable discernible discerned detectable identifiable demonstrable recognized recognised recognizable revealed
      documented encountered delineated displayed appear appears appearing seem seems look looks show shows showed
      showing demonstrate demonstrates demonstrating reveal reveals display displays exhibit exhibits see identify
      detect find presents recognisable visualizable perceptible emerged emerge depict depicts disclose disclosed
      discloses verified noticed noticeable ascertained established evidenced highlighted objectified exist exists
      visualized visualised imaged depicted included covered assessed evaluated examined considered regarded
      redemonstrated reidentified contain contains containing affect affects formed occurred delimitable objectivated
      objectifiable distinguished distinguishable perceived notes coexist coexists represented visualize observe
      appreciate recognize observable checked registered definable provable seeing involve involves individualized
      superposed accompanies resulted undergone underwent delimited include includes relates persisting confirmed
      accompanied visualizes objectivized individualizable captured notice distinguishes assess judged characterized
      viewed estimated accumulated delineable observing transfix transfixes redemonstration
    phrases: [made out, picked up, presence of, (can) pointed out, put in evidence,
      can seen|observed|identified|detected|appreciated|recognized|demonstrated|delineated|visualized, is|are made out,
      carrier of, attracts|draws attention, brought to light, evaluated|assessed|considered|interpreted as,
      covered by the examination, included in the field of view, is|are retained|characterized,
      can be delineated, confirms|shows|demonstrates that, i|we note,
      better seen|evaluated|characterized|assessed|visualized|demonstrated|appreciated|shown]
  # "No evidence of", "no signs to suggest": what is denied is what follows.
  carrier:
    words: >
      evidence sign signs feature features finding findings suggestion area areas focus foci cause etiology aetiology
      explanation source stigmata manifestation manifestations correlate change changes image images sequela sequelae
      suspicion type kind form amount anything picture formation proof trace development character nature argument
      arguments data hint hints clue indicator outcome outcomes phenomena phenomenon significance allure aspect
      indication indications demonstration
    phrases: [changes associated with]
  # Stands for a finding of the sentence before.
  reference:
    words: >
      it its this these they their both which finding findings appearance appearances picture constellation differential
      that them features aspect together
    phrases: [the largest|larger|smallest|smaller|biggest|latter|former|lesion|collection|abnormality|differential,
      the above, (the) combination, these changes|elements|signs|images, this aspect|pattern, the set of findings,
      taken together]
  # Parts of the body that the lexicon has no concept for.
  structure outer:
    words: >
      structure region aspect segment segmental lobar field zone space side level border margin angle recess dome cupola
      leaflet tissue wall cage framework envelope skeleton anatomy organ system tree root thorax thoracic intrathoracic
      hemithorax hemithoraces pulmonary cardiopulmonary cardiovascular cardiothoracic cardiomediastinal parenchyma
      parenchymal pleuroparenchymal pleuropulmonary pleuro broncho bronchovascular bronchopulmonary peribronchovascular
      peribronchial vessel vasculature vascularity vascular vein venous artery arterial great circulation airways
      airspace alveolar bronchial tracheobronchial carina carinal subcarinal fissure fissural interlobar stripe
      interface window aortopulmonary paratracheal paraspinal paravertebral paramediastinal paracardiac retrosternal
      retrocardiac subdiaphragmatic infradiaphragmatic supradiaphragmatic supraclavicular infraclavicular subpleural
      extrapleural extrathoracic cardiophrenic costodiaphragmatic phrenicocostal costovertebral costochondral costal
      intercostal phrenic sinus sinuses hila hili hilus atria atrial ventricular chamber valve mitral tricuspid coronary
      annulus annular arch knob knuckle ascending descending thymus thymic gallbladder pancreas biliary duct ureter
      bladder uterus ovary prostate appendix quadrant epigastric epigastrium bony bone osseous skeletal osteoarticular
      cortex cortices cortical medullary trabecular girdle sternoclavicular acromioclavicular glenohumeral ac manubrium
      glenoid acromion humeri scapulae head shaft body bodies disc disk intervertebral endplate pedicle facet column
      thoracolumbar cervicothoracic dorsal cartilage ligament tendon meniscus menisci labrum muscle musculature marrow
      cord foramen foramina skin fat orbit calvarium element sacrum sacroiliac lumbosacral lobe substernal pretracheal
      fossa fossae skull cistern sulci brainstem cerebellum gland anterior posterior lateral medial superior inferior
      upper lower mid middle central peripheral proximal distal apical basal basilar anteriorly posteriorly laterally
      medially superiorly inferiorly centrally peripherally posterolateral anterolateral posterolaterally
      anterolaterally posteromedial regional main major superficial deep dependent midthoracic ii iii iv v vi vii viii
      ix xi xii cardiothymic cardiopleural cardiovasal pleuropericardial hilomediastinal mediastinohilar vasculo
      lymphatic periphery sides branch branches trunk plane planes frame bronchiole bronchioles parasternal presternal
      prevertebral paraesophageal infracarinal peritracheal paracardial subphrenic subhepatic hypochondrium midabdomen
      hemiabdomen abdomen ruq luq gastrointestinal visceral intraperitoneal peritoneal retroperitoneal mesentery
      mesenteric rectum aorto aorticopulmonary lv la lad mammary coracoid coracoclavicular tuberosity chondral
      osteochondral articulation articulations nasopharynx larynx epiglottis subglottic femur tibia fibula patella
      radius ulna forearm hand finger thumb carpal metacarpal phalanx scaphoid metatarsal calcaneus talus mortise
      acetabulum compartment capsule bursa rotator cuff cruciate collateral patellar quadriceps achilles nerve thecal
      sac conus pituitary sella ganglia matter globe adnexa endometrium cervix testis testicle portal sidewall pelvis
      outlet bases apices points waist circulatory respiratory cor rachis midlower ureteral arm underside rhomboid
      hindfoot midfoot forefoot retrotracheal retroclavicular perihilar subcostal xiphoid azygoesophageal external
      patellofemoral calcaneal plantar malleoli malleolus flexure collecting intramedullary dorsolumbar hemicupola
      hemidiaphragms ileum pulmo falx tentorium thalamus thalami pons midbrain cerebrum vermis mastoid mandible maxilla
      hyoid vallecula valleculae adenoid tonsil oropharynx hypopharynx glottis thyroid adrenal pericardium myocardium
      omentum cecum sigmoid urethra coccyx ilium ischium pubis symphysis odontoid dens lamina laminae physis physes
      epiphysis metaphysis diaphysis olecranon interstitium vasculatures cardia review retrocardial costophrenic cardiac
      lobes arches lungs basis peribronchiolar subxiphoid parapneumonic scapular hilar inner outer margins shadows
      azygos pleurodiaphragmatic hilo costo chondrocostal sternocostal intrapulmonary subclavicular paracardially
      subpleurally subphrenically distally proximally dorsally ventrally basally apically cranially caudally ventral
      cranial caudal dorsolateral dorsolaterally dorsobasal laterobasal posterobasal anterobasal mediobasal parietal
      endothoracic thoracoabdominal cervicodorsal supraaortic juxtahilar juxtapleural juxtadiaphragmatic paraaortic
      parenchymatous pleuromediastinal cardioaortic cardiohilar mediastinovascular vasal vasculobronchial osteomuscular
      osteocartilaginous musculoskeletal myocardial metamere grill grille scaffolding mantle section tract pole
      undersurface bifurcation cava arc centre center intermedius midclavicular interspace intercostals hemicostate
      cupolae cupula cupulae lingular organs floor back ossal gutter leaves ambit bundle stripes phrenicocostales ductal
      native transplanted allograft phrenico septum intra ivc rv fascia hemifield hemifields container grid vertex
      carotid cone longitudinal valvular supra extra cervico subcapital intimal midshaft auricle interlobular
      perilesional dorsum plateau plateaus somata marginal integument integuments ossary arcus interspaces collarbone
      cardiodiaphragmatic intermediate ligaments laterals sub sternal stem
    phrases: [minor|horizontal|oblique fissure, pleural|abdominal cavity, air space, large|small airway|bowel|vessel,
      (bowel) gas pattern, tracheal (air) column, mediastinal|paraspinal|paravertebral line,
      aortic|vascular|diaphragmatic|tissue shadow,
      shadow of the mediastinum|aorta, retrosternal clear space, gray|grey white (matter) (differentiation),
      (pulmonary) blood flow, low|high svc|trachea|superior, thymic sail (sign), edge of the film|image, middle shadow,
      gas distribution, thymic|psoas|renal|liver|gastric|clavicular|rib|scapular shadow,
      vessel|cardiothymic shadow, review area, right|left atrial|ventricular|heart,
      bone|bony (mineral) density, air column|space, great vessel,
      visualized|visible|imaged|included|remaining portion|part, right|left heart border, cardiac|heart border|apex,
      small|lesser circle|circulation, vessel|vascular band, thoracic inlet, bronchial wall, rib cage, humeral head,
      lung top|tip, cardiac chamber|cavity, heart chamber|cavity, vascular pedicle, paratracheal band|stripe,
      posterior|anterior and lateral, both halves, halves of the diaphragm,
      lateral|posterior|anterior|upper|lower|middle|axillary|medial part|portion|third|half, aortocoronary,
      vertebral|spinal lumen|edge, air column, retrosternal space, lung wing, bony|bone part|element,
      diaphragmatic surface, cardiac profile, gastric chamber|pocket, gastric air pocket, tracheal band,
      tracheal air band, paratracheal line, clear space, soft plane, bone substance, median shadow, thoracic organ,
      cardiac cavity|cavities, left|right cavities, pneumonectomy cavity|space, axial skeleton, surgical neck]
  # Out of place in the chest, so harmless only when plainly called normal.
  structure organ:
    words: stomach gastric colon colonic bowel intestine intestines intestinal liver spleen kidney viscera
    phrases: [gastric|stomach (air|gas) bubble, bowel|gastric|stomach|colonic gas|air, bowel loop, loops of bowel]
  # Nothing that lies in one of these is incidental.
  structure inner:
    words: esophagus oesophagus esophageal trachea bronchus bronchi airway pharynx canal ventricle atrium mainstem
    phrases: [right|left atrium|ventricle, main|mainstem bronchus|bronchi, spinal canal]
  attribute:
    words: >
      contour silhouette outline shape configuration configured shaped morphology appearance appearances pattern marking
      markings distribution density attenuation translucency transradiancy transparency radiolucency aeration inflation
      expansion ventilation alignment height heights mineralization mineralisation texture architecture surface profile
      curvature lordosis signal echotexture echogenicity status condition perfusion flow thickness depth design
      relationship relationships tapering taper tapers branching arrangement symmetry proportion proportions length
      lucidity pneumatization pneumatisation transparence detail visualization definition content contents outlines
      representation lucency distributed pressure parameters reflections profusion continuity integrity relief tone
      congruence course calibre position area shadow parameter margin structure drawing amplitude permeability
      brightness conformation characteristics presentation edge running trabeculation mobility topography disposition
      diaphany extent range shapes form areas aspect curved relation excursion bordered sharpness weave clarity airiness
      radiotransparency calibration saturation trama reticulum volumetry build limits norm distance distances network
      lumen projection sections figure convexity site volumetric
    phrases: [blood flow, normal limits, radiation transparency, calcic|calcium tone|content]
  size:
    words: >
      size sized diameter dimension dimensions width volume volumes transverse measurement maximum maximal ratio percent
      caliber volumetry index % cm number
  size measuring:
    words: measuring measured measures measure
    phrases: [in (maximal|maximum|greatest) diameter|dimension, across]
  ratio:
    phrases: [ctr, cardiothoracic ratio|index, cardio thoracic ratio|index, ct ratio, heart spans|occupies|fills,
      c / t ratio, cti, cardiothoracic relation|quotient]
  # Before a ratio.
  over:
    words: ">"
    phrases: [greater|more than, exceeds, exceeding, above, over]
  under:
    words: <
    phrases: [less than, below, under, not exceed|exceeding]
  position:
    words: >
      position positioned positioning located location situated placed lying situs orientation oriented axis course
      place sited centered centred situation localization site stand stands standing
  ordinal:
    words: first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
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
      competent mineralized mineralised ossified domed arched deflate unimpeded central acute fine clean unharmed
      diaphanous normodiaphanous normoventilated normoaerated normoinflated normotransparent normopositioned normosized
      normoconfigured levocardia convex vaulted continuous median kept unfilled unobscured nonprominent nonthickened
      undistorted congruent equally straight airy bland efficient normale unfoldable delimitable freedom virtual
      penetrated orthograde net delicate unoccupied supple pointed
    phrases: [well defined|delineated|outlined|demarcated|marginated|seated|positioned|placed|sited,
      centrally placed|located|positioned|situated, non dilated|obstructive|distended|widened, age appropriate,
      of average size, expected position|location, standard position, within (the) expected|physiological|physiologic (size) limits|range,
      within limits, usual position, within the limits, in order, in line, (the) middle|median|central position,
      reach|reaches|extend|extends (out) (to) the (chest) wall|periphery, stomach|gastric (bubble) (is) on the left,
      non deviated|shifted, normal gas distribution|pattern, not remarkable,
      (aortic) arch is on the left, aortic xxxx is on the left, of vascular morphology|appearance|configuration,
      developing normally, air filled, integrity of, twelve pairs of ribs, twelve ribs, can be seen freely,
      freely visible|seen|visualized, (in) its|their usual|expected|proper place|position|location, empty equally,
      (at|within) (the) upper|top limit|limits|range|end of normal, upper|top|high normal,
      (within) (the) normal range|limit, flush against the chest|thoracic wall, against the chest|thoracic wall,
      adjacent to the chest|thoracic wall, in (the) midline,
      well seen|visualized|aerated|expanded|inflated|ventilated|preserved|maintained|aligned,
      normally|well inflated|expanded|aerated, no larger than normal,
      within (the) range|limits of (the) normal|norm|normality, within normal parameters, in tact,
      not exceed|exceeding (the) normal (limit|limits), less than half (of) (the) (thoracic|chest) (width|diameter),
      left sided, at the top of (the) normal (range), as usual, within (the) normality,
      within|in (the) (age) norm (range), within (the) upper normal range|limit,
      (at|in|within) (the) upper|high limit|limits of (the) normality|norm, of vascular type|aspect|structure|character,
      typical|usual|expected height|configuration|shape|course|projection|appearance|size|morphology,
      typical position|location, (in) midline position, normally large|wide|sized|broad,
      fully|completely|freely unfolded, well cleared|developed|formed|penetrated, in compensation,
      in accordance with (the) age, age adequate|typical, (at) the upper end of the normal range,
      within (the) physiological, usual level|orientation, (in) situs solitus, appropriate to|for (the) age,
      normal (thoracic|spinal) curvature, respect of, attached|apposed to the chest|thoracic wall, where expected,
      as intended, customary position, without remark|remarks, normal limits, not increased,
      upper|top limit|limits (of) normal, top normal limit|limits, returned to (the) normal|midline,
      back in (the) midline, in joint, within normal variation,
      usual|typical|expected|customary|habitual|ordinary width|caliber|distribution|structure|dimension|volume|contour|outline,
      usual|typical|expected|customary|habitual|ordinary transparency|thickness|density|aspect|limit|calibration,
      (at|in|within) (the) upper|high normal|physiological|physiologic limit|range,
      within (the) usual|accepted limit|range, within (the) parameters of normality,
      not deviate|differ from the norm|normal, raises no reservation|concern|objection, vascular hila|hilum|hili,
      technically correct|adequate|good|satisfactory, acute angled, corresponds|correspond to (the) age,
      adhere|adheres|adherent to the (chest|thoracic) wall, reaching|reaches|reach the periphery,
      (up) to|into the periphery, falls within the norm|normal, without particular|particularity|peculiarity,
      usual|typical for (the) age, within (the) limits for (the) age,
      well drawn|penetrated|centered|centred|inspired|pneumatized, unfold|unfolds freely,
      in contact with the (chest|thoracic) wall, expanded to the (chest|thoracic) wall, retained their|its height,
      no special finding, normally sized, not exceed|exceeding the norm, at the limit of normal, in (the) axis,
      (configured) in a vessel typical manner, vascularly configured, can (be) viewed|seen freely,
      expanded (out) to the periphery, symmetrically aerated, normally transparent, on axis, vessel typical,
      within the limits of the age norm, normally conformed|branched|structured, adequate to (the) age,
      (normally) air containing, in place on the left, normal gas pattern, within what is expected, nothing relevant,
      with in normal limits]
  normal tangling:
    phrases: [ready for use, safe to use|feed, may|can be used for feeding|infusion]
  normal nothing:
    phrases: [nothing special|particular, nothing (else|further) to note|report|signal|mention,
      nothing (else|further|more) of note|concern|significance|importance, nothing|anything to highlight|remark,
      nothing noteworthy|remarkable|abnormal|suspicious|pathological]
  # Kept with a finding's name when it is restated.
  telling:
    words: >
      complete total partial lobar segmental spiculated comminuted cavitating bulky noncalcified subacute recurrent
      early primary secondary residual layering subpulmonic unilateral innumerable subcentimeter compressive organizing
      necrotizing necrotising bronchogenic endobronchial disseminated multilobar bilobar encysted excavated cavitated
      infected superinfected spontaneous passive obstructive hypostatic incipient beginning evolutive miliary
      micronodular fibronodular fibrocavitary saccular fusiform compensatory migratory abundant voluminous
      giant considerable considerably subtotal segmentary complicated centrilobular paraseptal malunited impacted
      angulated active ununited doubled tripled prominent irregular lobulated circumferential masslike
    phrases: [mass like, non calcified, ground glass, age indeterminate, near|nearly|almost complete|total, pleural|pleurally based]
  # Grades or qualifies a finding, and is no finding itself.
  qualifier:
    words: >
      significant substantial definite definitive obvious gross overt frank convincing discrete dominant sizable more
      sizeable specific nonspecific relevant additional further associated superimposed measurable meaningful notable
      noteworthy particular confluent localized localised circumscribed radiopaque radiodense opaque single solitary few
      subtle faint fine little less senescent early primary secondary typical characteristic multifocal unilateral round
      rounded oval dense densely punctate coarse prominent partially partly somewhat mostly predominantly mainly
      layering exaggerated relative flowing marginal bridging generalized generalised subcentimeter surgical same
      discreet modest metallic metal rudimentary heavily thick narrow treated developmental congenital degenerated
      fibrocalcific osteophytic subchondral hyperdense vague fluffy long short temporary permanent extremely highly
      partial true dedicated midway solidly rim deformans concurrent older remodelled remodeled two three four five many
      other cardiopulmonary appearing type like age residual segmental only radio substantive adverse one thin delicate
      minute millimetric punctiform sequellar sequelar inactive fibrous horizontal laminar lamellar strand band speck
      fleck tenuous scanty sparse simple banal usual expected senile staged global degree grade essential supernumerary
      convexity smooth roundish ovoid systematized systematised isolated predominant predominance callus background
      fibro almost nearly incipient paracicatricial unimportant insignificant internal state certain mature widely
      locally crescentic arcuate arciform shell eggshell popcorn fixed sliding calcium calcareous stellate cylindrical
      deforming exuberant scant involutional looking mechanical couple mixed fibrocicatricial shaped lesser stitch
      bridge beak row actinic fibroretractile dextroconvex levoconvex reversed inverse crescent added individual
      constituted substitutive mural multisegmental fatty common discopathic stromal shallow dextro levo positional
      corticated rapid rapidly swallowed inhaled ingested
    phrases: [non specific, age related, well circumscribed, benign appearing, a few, a number of, degree of, amount of,
      element of,
      partially|partly|incompletely imaged|included|visualized|evaluated|assessed|characterized,
      arc|band|line|strip|cord|spot|dot|sickle|lip shaped|like, dust related,
      post procedural|procedure|biopsy|traumatic|obstructive|thoracentesis, thin walled,
      crescent|ring|shell|eggshell|popcorn|tent|spindle|sail shaped|like|style|thin, left|right convex,
      convex to the left|right, a couple of, in a row, post interventional|inflammatory|actinic|radiation|puncture,
      post primary, at least]
  # Confines a denial to what has not been named.
  narrowing:
    words: other otherwise additional further remaining remainder rest else radiopaque radiodense
    phrases: [remainder|rest of (the), the other lung field]
  # Only describes a significant finding, so an impression may leave it out.
  description:
    words: >
      obscuring obscures obscure silhouetting silhouettes abutting abuts outlining outlines outline extending extends
      extend tracking tracks projecting projects projected involving involves involve affecting affects affect occupying
      occupies occupy containing contains contain distributed centered centred localized confined predominating
      predominant predominance pronounced conspicuous prominent greatest worst hazy vague faint triangular wedge shaped
      lobulated irregular smooth sharp sharply marginated margin margins border borders homogeneous heterogeneous
      inhomogeneous uniform poorly ill defined radiating fluffy coarse fine reticulonodular veil meniscus gradient
      dependent basilar layers crescentic crescent streak streaks band bands thin thick walled ring configuration
      bronchogram symmetric symmetrical asymmetric asymmetrical mostly mainly partly lying seen deep depth opacifying
      filling fills blunting blunts tenting accentuating surrounded rim ovoid coalescent patch patches flaky granular
      spotty spotted mottled cottony shaggy fuzzy unsharp unclear blur blurs effaces effacing erasing erases draws
      forming forms merges merging surrounds contacts contacting adjoining neighboring neighbouring contiguous concave
      globular polycyclic lenticular lentiform tubular butterfly wing wings bounded bordered clustered cluster
      conglomerate acinar uneven variable prevalent prevalently striae stripes strip sheet layer densest adopts respects
      abundance tapering mottling occupied spreading fading sloping damoiseau extension coarsely circumferential upward
      upwards downward downwards inward inwards outward outwards backwards rising rises resting spindle separated
      tending confluence predominate prevailing dotted declivous emphasis blotchy flocculent cloud areal manner tendency
      straight eccentric abrupt abruptly sickle meniscal entering going surmounted tram track rail strong soft intense
      interior grains millet halo surrounding lobulation filled reaching reaches compressing opacifies convex intensity
      bubble spiculiform pointing oval rounded transversely vertically hard peel spare spares radiate radiates macular
      delimited demarcated horizontal obtuse
    phrases: [ill|well|poorly defined|circumscribed|marginated, wedge|fan shaped, bat wing, bat s wing,
      most|more marked|pronounced|prominent|evident|conspicuous|confluent|severe|extensive, air gap,
      anterior|mid|posterior axillary line, meniscus sign,
      butterfly|pear|boot|flask|finger|ring|lens shaped, air bronchus sign,
      silhouette sign, tram track, tending to confluence]
  # Harmless when denied, and never otherwise.
  abnormal:
    words: >
      acute acutely subacute active suspicious concerning worrisome abnormal abnormally abnormality anomaly pathology
      pathologic pathological pathologically disease disorder process lesion injury trauma traumatic posttraumatic
      complication defect deformity distortion destruction destructive erosion erosive lysis lytic blastic osteolytic
      osteoblastic sclerosis sclerotic aggressive expansile periosteal reaction irregularity irregular discontinuity
      disruption break step offset displacement malalignment separation diastasis angulation depression depressed
      compression compressed collapse narrowing narrowed widening widened enlargement enlarged dilatation dilation
      dilated distension distention distended thickening thickened swelling swollen prominence fullness bulge bulging
      elevation elevated flattening flattened blunting blunted obliteration obliterated effacement effaced obscuration
      obscured blurring blurred indistinct indistinctness deviation deviated shift shifted asymmetry asymmetric
      asymmetrical retraction tenting trapping redistribution engorgement engorged plethora congestion congestive stasis
      overload failure decompensation inflammation inflammatory infiltrative infective infectious infiltrating exudate
      exudative exudation condensation fluid collection accumulation lucent shadow shadows cyst cystic cavity hemorrhage
      haemorrhage bleed bleeding clot thrombus embolus emboli infarct infarction ischemia obstruction occlusion
      stricture perforation rupture tear leak fistula herniation hernia protrusion extrusion impingement stone calculus
      calculi ascites adhesion plaque spiculated spiculation irregularly lobulated cavitating necrotic malignant
      metastatic noncalcified miliary bulky comminuted flail nonunion loosening migration migrated kink kinking breakage
      broken dehiscence recurrence recurrent reactivation involvement invasion spread deposit alteration septal cuffing
      artifactual retained restriction polyp torsion hardware object material crowding mucus plugging pneumatosis ileus
      displaced cap capping fragment fragments blood pus disrupted deformed deformation gap accentuated accentuation
      pronounced densification hypotransparency hyperlucency elongated splaying splayed straightening compromise
      encroachment impairment disturbance insufficiency dehiscent instability slippage residue residua scalloping
      notching sclerosed erosions bleb activation exacerbation pneumoconiotic opacified congested edematous contracture
      bulges calcinosis tumefaction trapped encephalomalacia extravasation herniated bulged aneurysmal debris sludge
      shadowing malunion avulsion impaction radiopacities hyperdensity hypodensity extraluminal stenosed remarkable
      untoward unusual peculiarity particularity barotrauma syndrome distorted derangement distortions rarefaction
      strain outgrowth incongruity tumefactions opacifying departure deviations anomalies sinister fresh complications
      injuries abnormalities decompensated invading invades eroding erodes compressing compresses displacing displaces
      obstructing obstructs encasing encases narrows occupation affectation retention modification superinfection
      excavation cavern caverns breakdown ossification callosity contusive pleuritic phlogistic tumorous tumoral
      expansive nodulation honeycomb liquid gaseous detachment interruption amputation attraction ascension protruding
      protrudes eroded destroyed ruptured perforated discontinuous bowed bowing constriction contraction shrinkage
      indentation imprint intracavitary plug secretions effusive infiltrated proliferative proliferation hyperostosis
      stenosis stenotic obstructed occluded rarefied disordered problem issue pathologies lesional neoformation
      neoformative osteocondensing osteodestructive lobulation paresis paralysis palsy degrees component evolution
      subluxed coalescence condensed tethering activity evolutive loculation pleurisy regurgitation tethered scalloped
      shrunken inverted inversion needle sponge instrument lodged sequestration pseudoaneurysm coarctation rejection
      dissemination traction pulled retracted pushing attracted tractioned ascent overfilling overhydration
      osteodestruction sintering misalignment lacunae lacuna engagement variation remodeling induration deformities
      damage expansivity osteosclerotic thinned thinning sinking interrupted notched pruning impoverished disintegration
      masked horizontalization hypertrophy fuller plumper turgid salience hidden evolving special detached tented
      approximation spicules radiolucencies influence altered overhang condensing remodelling ectopic meta sparse filiae
      incompensation nondiagnostic constricted underventilation subedema
    phrases: [mass effect, non calcified, not calcified, space occupying, soft tissue density, high density,
      septal line, step off, tree in bud, focal|pathological|pathologic|specific|inflammatory|traumatic change,
      post specific|traumatic, right (sided) (aortic) arch, right sided aorta, intrathoracic stomach|kidney|bowel,
      in activity, outside (of) (the) normal, foreign object, foreign material,
      across|crosses|crossing|beyond|past|off|of|from (the) midline, finding|findings of note|concern,
      change|changes|abnormality|abnormalities of note|concern|significance, right sided heart|stomach,
      retrocardiac stomach|gastric, calcified|calcific plaque, left right difference, space occupation,
      finding|findings|change|changes|alteration|alterations of (pathological|clinical) significance|interest|relevance,
      height reduction, fluid|air|gas collection, air leak|trap, midline shift, solution|solutions of continuity,
      increase in opacity,
      space occupying process|lesion|formation, increase or decrease, structural change, air crescent, acute evolution,
      increase in the cardiac area, growth of (the) cavity|chamber, true growth, intra abdominal air,
      pleural callus|calluses, loss of cortical continuity, non diagnostic]
  abnormal activity:
    phrases: [feature|features|sign|signs|character|characteristics of activity, focal|evolutive|acute character]
  # Variants, and things outside the patient, which may stay out of an impression.
  variant:
    words: >
      dots phleboliths phlebolith enthesophyte nipple nipples annuloplasty vertebroplasty kyphoplasty orif thyroidectomy
      lumpectomy expander occluder variant bifid hump gallstone cholelithiasis enchondroma clipping wear ecg ekg glucose
      limbus chilaiditi osteosynthesis arthrodesis spondylodesis cementoplasty
    phrases: [nipple|breast shadow|marker|ring|piercing|silhouette, skin fold, azygos|azygous lobe|fissure,
      accessory fissure, cervical|bifid rib, (epicardial|pericardial|cardiophrenic|mediastinal) fat pad,
      epicardial|pericardial fat, normal|anatomic|anatomical variant, bone island, age related change, senescent change,
      summation|superimposition (artifact|artefact|shadow), nuchal ligament,
      old|remote|healed|chronic (post) traumatic|posttraumatic change|deformity, old|remote|healed injury|trauma,
      accessory azygos fissure|lobe, hair artifact|braid, gastric band, age appropriate|related degeneration,
      old|remote|healed|chronic (healed) deformity, growth plate, schmorl (s) node,
      increased|prominent pericardial|epicardial fat, prominent rib|costal cartilage, pectoral shadow,
      fleck|flecks of calcium, os acromiale, rhomboid fossa, interposed colon, colonic interposition,
      thymic sail (sign), prominent (epicardial|pericardial) fat (pad), (epicardial|pericardial) fat pad,
      lobus (venae) azygos, lobe of the azygos (vein), norm variant, variant of normal|normality, senile chest|change,
      cement augmentation, congenital|normal|anatomic|anatomical variation, calcified costal|rib cartilage,
      costal|rib cartilages are (partly) calcified, forked|fused rib, dense breast tissue,
      companion shadow, interposition of (the) colon, epipericardial fat,
      prominent (left|right) epicardial|pericardial|epipericardial fat (pad),
      (cardiophrenic) adipose|fat|fatty pad|fold|fringe|apposition, adipose panniculus,
      ossification|calcification of (the) costal|rib cartilage, left (sided) aortic arch, aortic arch on the left,
      thymic|thymus shadow, sail shaped thymic|thymus shadow, shadow of the nipple, bone|bony callus|calluses,
      callus formation, high riding humeral head, involutional|senile change, diaphragmatic hump|lobulation|scalloping,
      lobulation|scalloping|hump of the (right|left) diaphragm|hemidiaphragm, osteosynthesis material|plate,
      plate osteosynthesis|fixation, internal fixation, fat deposit, chilaiditi (s) sign,
      skeletally immature, open growth plate, growth plates are open, senile (appearing) thorax,
      azygos vein lobe, forked (right|left) rib]
  # These lie on the patient, or in a superficial place. Anywhere else they are findings.
  object:
    words: >
      piercing jewelry jewellery necklace bra clothing braid snap dressing gown buttons zipper pad mask sticker
      underwire rods screws anchors hair sensor collar backboard earring earrings pendant amulet chain necklaces cable
      cables cement
    phrases: [ecg|ekg|monitor|monitoring|telemetry lead|electrode|wire|sticker, monitoring|external device,
      oxygen tubing, (external) (cardiac) monitor lead, pacing|defibrillator|defibrillation pad,
      breast implant|prosthesis|prostheses|augmentation, monitoring lead|electrode|wire|cable, ecg|ekg cable,
      oxygen mask, hair tie|band, defibrillator patch, bra clasp|hook|strap, cpap|bipap tubing|mask,
      vertebroplasty|kyphoplasty cement]
  superficial:
    words: >
      chest thorax tissue skin wall breast axilla axillary neck arm shoulder humerus humeral glenoid scapula clavicle
      spine vertebral rib sternum bone joint hemithorax
    phrases: [chest wall, soft tissue, thoracic|lumbar|cervical spine, humeral head]
  # The parts of a device, and the words for its course.
  device:
    words: >
      tip tips lead leads wire wires electrode limb lumen dual double triple biventricular bipolar tunneled indwelling
      approach jugular subclavian internal ij femoral cephalic brachial pectoral prepectoral pocket hemodialysis
      dialysis infusion chemotherapy power terminates terminate terminating termination ends end ending projects project
      projecting projected overlies overlie courses coursing passes passing extends extending extend traverses enters
      reaches reaching sits runs directed junction brachiocephalic innominate confluence appendage fundus antrum
      duodenum jejunum ge gastroesophageal inlet placement inserted insertion implanted implantation sited midsternal
      fixation plate screw rod anchor cerclage graft marker device pacing line lines drain drains sheath cannula probe
      ring closure band mesh recorder reservoir balloon cross crosses crossing span spans follow follows reach descends
      transition orotracheal vagal repair umbilical drainage leadless side hole unit advanced retracted repositioned
      withdrawn loop out bicameral unicameral monocameral tricameral ijv cv route introduced extremity transvenous
      transfemoral epicardial endocardial apheresis bore chamber clamped connected epidural percutaneous access housing
      box turns ascends entering enter feeding weighted orifice fenestration origin atriocaval entry ddd vvi crt cables
      top curving curves enteral endopleural arising passed terminal situated lies going goes stops fixed
      abandoned shock continuous pointing material bioprosthesis frame event battery aggregate electrocatheter
      cannulation ventriculoperitoneal vp continuously
    phrases: [side port|hole, dual|single chamber, post pyloric, s/p, in place|situ, field of view,
      (the) edge|margin|bottom of the film|image|radiograph|study, out|beyond|outside (of) the field of view,
      foreign material]
  # Puts a device in the wrong place.
  misplaced:
    words: >
      malposition malpositioned malpositioning misplaced misplacement misdirected dislodged dislodgement dislodgment
      coiled coiling coils curled curls looped loops looping kinked disconnected incorrectly wrongly displaced fractured
      broken migrated
    phrases: [too high|low|deep|far|short|proximal|distal, high|low lying|riding, has|have pulled|backed out,
      has|have rotated|moved|flipped|retracted|shifted|twisted|slipped, has|have come|fallen out, is tilted,
      atrial lead in the right ventricle, has|have pulled back]
  # Before or after a landmark, says that a device only passes it, or does not reach it.
  route:
    words: via through from approach traverses
  away:
    words: above below beyond past short outside near to
  technique:
    words: >
      pa ap frontal posteroanterior anteroposterior view views projection projections radiograph radiographs radiography
      film films xray cxr skiagram roentgenogram exam examination study studies imaging technique technical technically
      portable mobile bedside supine erect upright semi semiupright semierect recumbent semirecumbent sitting seated
      standing decubitus lordotic inspiratory expiratory inspiration expiration effort digital obtained performed
      acquired taken submitted provided reviewed received consists consist interpretation quality diagnostic exposure
      exposed penetration penetrated underpenetrated overpenetrated underpenetration underexposed overexposed rotated
      rotation magnification magnified artifact artefact motion subtraction energy dose routine standard emergency
      urgently mode ct mri scan ultrasound contrast intravenous oral axial coronal sagittal multiplanar sequence
      reformatted reconstruction administration noncontrast unenhanced shielded cassette overlap overlapping factors
      differences positional repeated protocol report description bed lat radiogram recording departmental prone
      inhalation exhalation coverage visit ed department ward pacs archive read scout overview magnifies accentuates
      exaggerates posture rotational tilt tilted p ris sections administered shielding admission preadmission
      radiographed inspired centring centering collimation kv mas apicolordotic swimmer swimmers radiographer outpatient
      inpatient review fluorography fluorogram shield viewed direct single good adequate
      satisfactory lateral postprocedure postprocedural trauma graphy teleradiograph teleradiography teleradiogram
      roentgenography incidence orthogonal front face realized realised done studied achieved interpreted criteria sole
      forced insp hrct cect tomography computed fluoroscopy photography directions acquisition series dap cgy mgy dicom
      room resus semisitting semiseated orthostatic orthostatism clinostatism expertise lying wheelchair reading trolley
      coned angled sequential immediate executed bipap cpap chair nonrotated intraoperative photo survey beam phase
      breathing check stretcher investigation apparatus obligatory alone supplementary archival archived telecardiogram
      thoracoabdominal cooperative teleroentgenogram oblique teleradiology superposition rx tele telethorax digitized
      voltage blur laboratory leaning
    phrases: [x ray, postero anterior, antero posterior, lateral view|projection|radiograph|film|image|chest,
      (frontal|pa|ap) and (left) lateral, 0 image, left|right lateral view|projection|decubitus, dual energy,
      lying position, follow up (chest) radiograph|film|exam|examination|study, trauma bay|board|series,
      in the (pacs|ris) system, on call, a p,
      single (portable) (upright|supine|erect) (frontal|ap|pa|portable) (chest) view|radiograph|film|image|projection,
      in two|0 planes, skin|radiopaque|bb marker, trauma team, (trauma) backboard, carried out,
      full|deep|deeper|better|maximal|maximum inspiration,
      face|front|frontal and profile, beam path, x p, p to a, a to p, 0 v,
      technical condition, degree|depth of inspiration, inspiration|inspiratory depth|phase, only (possible) projection,
      rib series, spinal|spine board, bedside|supine|lying|portable picture, reasonable|fair inspiration|inspiratory,
      shock|recovery room|area, non rotated, apical lordotic, pulmonary embolism|embolus protocol,
      (aortic) dissection protocol, at the (patient) (s) bed|bedside, half seated|sitting,
      only (ap) projection possible, hard beam, side view|image, technically correct|adequate|good|satisfactory,
      of good|adequate|satisfactory quality, erect|supine|mobile|standing plate|picture, mobile unit,
      justifying indication (established), dorsal decubitus, profile incidence, full size, lying down,
      dose area product, check up, follow up (chest) x ray, head end raised, breath holding,
      for tube|line check|placement|position, portable|mobile equipment|device|apparatus, intensive care unit, icu,
      the|this repeat view|film|image|radiograph|examination|study]
  procedure:
    words: >
      biopsy thoracentesis thoracocentesis bronchoscopy puncture procedure intervention treatment therapy resuscitation
      drainage placement insertion intubation line dialysis endoscopy operation
    phrases: [ct|ultrasound guided]
  # May be advised.
  test:
    words: >
      ct cta mri mr pet ultrasound echocardiography echocardiogram biopsy bronchoscopy view radiograph film imaging
      series correlation followup comparison study examination exam evaluation sampling workup referral consultation
      hrct cect ctpa scanner tomography usg sonography echography ultrasonography echo mammography fluoroscopy
      spirometry serology culture sputum testing control opinion recheck reexamination surveillance restaging
      angiography endoscopy completion complement isolation adjustment review thoracentesis physiotherapy staging angio
      aortography angiogram esophagram scintigraphy mammogram laboratory observation verification diagnostics
    phrases: [follow up, x ray, re examination]
  # Is good to be without.
  artefact:
    words: contrast artifact artefact rotation decubitus oblique lordotic expiratory
  # Says what the film cannot show.
  limitation:
    words: >
      limited limiting limitation suboptimal degraded degrades obesity chin obese cooperation collaboration
      uncooperative hindered hinders penalized restricted deficient assessability
    phrases: [limit|limits (the) (full) evaluation|assessment|sensitivity|detail|interpretation|exam|examination|study,
      (large) body habitus, chin obscures|overlies|obscuring,
      exaggerated|accentuated|magnified by, poor|scarce|limited|reduced quality|penetration|technique|exposure,
      diagnostic value, asymmetry of (the) (patient) (s) positioning|position,
      asymmetric|asymmetrical (patient) position|positioning, position|positioning|positional (shows) asymmetry,
      for|to the (slight) asymmetry, position asymmetric|asymmetrical,
      incomplete|reduced inspiration|inhalation|inspiratory, reduced|limited diagnostic value,
      outside (of) the scope|range, out of (the) examination range,
      expiratory|expiration|exhalation position|positioning|setting,
      image|film|radiograph is (slightly) asymmetric|asymmetrical,
      insufficient|mediocre|modest|submaximal inspiration|inspiratory, poorly inspired|penetrated|centered|centred,
      poor|scarce|limited cooperation|collaboration, poorly cooperative,
      magnified|exaggerated by the projection|technique|position, conditioned by the projection|technique,
      inspiration is|was insufficient|incomplete, moderate|shallow inspiration|inhalation,
      owing|due to (the) positioning|projection|technique|rotation, difficult to assess|evaluate|compare,
      technically difficult, patient is turned|rotated, below|beyond the resolution of]
  limitation hypothetical tangling:
    phrases: [limit|limits|limiting (the) evaluation|assessment|sensitivity for]
  limitation assessing:
    phrases: [evaluation|assessment (of)]
  # Says that its subject could not be judged.
  unseen:
    phrases: [excluded from, cut off, not (fully|completely|entirely) included|imaged,
      incompletely|partially|partly imaged|included|visualized|evaluated|assessed|excluded,
      out|outside|beyond (of) the field of view, not well|fully|adequately evaluated|assessed|characterized,
      cannot|can't (be) assessed|evaluated|judged, difficult to assess|evaluate|judge,
      not assessable|assessed|evaluable, cannot|can't (be) commented|estimated|measured (on|upon),
      cannot|can't (be) determined, not interpretable, not evaluable|valuable|assessable, hard to assess|evaluate|judge,
      poorly|not|hardly assessable|judgeable|evaluable, difficult|hard to appreciate,
      only assessable to a limited extent, (could) not (be) evaluated|assessed|measured, cannot (be) measured|sized,
      not (fully|completely) depicted|covered|captured|measurable, not suitable for evaluation|assessment,
      is|are unreliable, (is|are|was|were) not included, not covered by the examination]
  # A study may lack this much.
  marginal:
    words: angle sulcus sulci wall extreme tissue spine size heart recess recesses sinus sinuses
    phrases: [costophrenic|cp angle|sulcus|sulci|recess|sinus, soft tissue, chest wall, heart|cardiac size,
      thoracic spine, cardiothoracic ratio|index, cardiac silhouette|shadow, heart shadow|silhouette,
      lateral|posterior sinus|recess]
  # Says what a harmless finding does to the look of other things.
  effect:
    words: accentuates accentuate accentuating exaggerates exaggerate exaggerating magnifies limits limit limiting
    phrases: [exaggerated|accentuated|magnified by]
  comparison:
    words: >
      prior priors previous previously earlier preceding last recent comparison comparisons compared comparing
      interval interim available dated date ago yesterday baseline described reported mentioned before day week month
      year hour am pm january february march april june july august september october november december winter summer
      spring autumn former formerly relative onset morning evening afternoon night annual compare comparative control
      initial preliminary precedent antecedent documentation time mos yr yrs wk fortnight discharge final serial
      meantime pre preprocedure archival archived arrival consecutive anteriority older admission
    phrases: [old film|study|radiograph|exam, 0 may 0, may 0 0, no longer available, compared to|with,
      outside|external (hospital) study|film|image|radiograph|exam|examination, on file,
      two|three|four|five|several|many|multiple hour|day|week|month|year, 0 may, may 0, used to, old image, in accordance with the previous,
      according to the previous, pre|post intubation|extubation, preoperative,
      postoperative|postop day|film|radiograph|study|examination|exam, post operative|op day]
  # Before or after a measurement, makes it that of an earlier study.
  earlier:
    words: previously formerly prior was from versus before
    phrases: [compared to|with, up|down from, used to]
  # Who was told.
  communication:
    words: >
      discussed communicated telephoned phoned called notified informed relayed conveyed paged acknowledged dictated
      signed transcribed told contacted transmitted
    phrases: [thank you, read back, end of report, result|report (has|have|was|were) sent, copy|copies (sent) to]
  # Beside a word of `communication`, says that something was found.
  alert:
    words: critical urgent urgently emergent emergently immediately stat unexpected important actionable alert will
    phrases: [read back]
  # Opens a referral. A colon after it makes all that follows the referral.
  referral:
    words: >
      history hx indication reason referral referred request requested child infant adult visa medical immigration
      employment assault immunocompromised immunosuppressed checkup collision driver occupational toddler
      neonate elderly insurance donor quantiferon igra ppd mantoux
    phrases: [clinical history|information|indication|question|data|details|context|note,
      reason for (the) exam|study|examination, referral data|details|information|diagnosis, data from (the) referral,
      0 (year|yr|month) old, 0 yo, 0 y / o, evaluate|assess for, patient with, presents|presenting with, h/o,
      pre op|operative|employment, preop, preoperative, year|month|day old,
      one|two|three|four|five|six|seven|eight|nine|ten year|month|week|day old, work up, transplant evaluation,
      tb|tuberculosis contact|exposure, septic|sepsis screen,
      known breast|prostate|colon|colorectal|rectal|renal|ovarian|bladder|pancreatic|gastric|thyroid cancer|carcinoma]
  symptom:
    words: >
      cough coughing fever febrile pain dyspnea dyspnoea sob wheeze wheezing hemoptysis haemoptysis hypoxia hypoxemia
      syncope palpitations fatigue weakness chills malaise smoker smoking fall screening male female man woman
      productive pleuritic tenderness symptom symptoms asthma hypertension diabetes pregnancy pregnant desaturation
      crackles sputum vomiting dizziness tachycardia accident polytrauma breathlessness complaint complaints
      neutropenia leukocytosis leucocytosis anemia hyponatremia confusion delirium rigors orthopnea tachypnea nausea
      asymptomatic tightness choking vaping hypotension hoarseness dysphagia lethargy pyrexia
    phrases: [shortness of breath, short of breath, weight loss, night sweats]
  advice:
    words: >
      recommend recommends recommended recommendation advise advised advisable advice warranted warrant warrants should
      needs needed need requires required require merits obtain correlation repositioning reposition advance advancing
      retract withdraw consultation consult refer must adv rec desirable opportune indispensable deserves arrange
    phrases: [is|are indicated, correlate clinically|with|for, clinically correlate, attention on|at|to,
      do not use|feed|flush|infuse, suggest|consider pulling|withdrawing|withdrawal|retracting|retraction|advancement,
      follow up in|to|after|with|until|is|ct|per|as, followup in|to|after|with|until|is|ct|per|as,
      in|after 0 (to) (0) day|week|month|year,
      further evaluation|characterization|assessment|workup|imaging|investigation,
      further evaluated|characterized|assessed, repeat, of benefit|value,
      to (be) checked|verified|compared|confirmed|correlated, pull back, "suggestion|plan :", helpful, useful,
      beneficial, "recommendation :", is|are to be, recommended|advised to, is|are necessary,
      to (be) completed|confronted|complemented|controlled|done|valued|followed|monitored, combine with,
      recommended|advised for clarification|confirmation|characterization, evaluate with, recommended|advised for,
      for (possible) verification, further diagnostics|management, clinical and laboratory correlation|evaluation]
  # Ends some advice, and adds nothing to it.
  purpose:
    phrases: [for further evaluation|characterization|characterisation|assessment|workup,
      to further evaluate|characterize|characterise|assess, for (better) characterization|characterisation|confirmation,
      according to clinical criteria|judgment]
  # Advice in only these words asks for nothing.
  courtesy:
    words: >
      correlate correlation clinical suggest suggested advise advised adv recommend recommended requested laboratory
      data findings picture biological history evaluation confronted correlated
    phrases: [correlate clinically, clinically correlate, kind regards]
  advice courtesy:
    phrases: [combine|correlate|confronted with (the) clinic|clinical (data|findings|history|picture|context)]
  # With a `test`, it is advice: "consider CT".
  modal:
    words: suggest suggested consider can could may might would
  condition:
    words: if unless
    phrases: [should there, as (clinically) indicated|needed|warranted]
  # With one of these, a device or an operation is still to come.
  planned:
    words: >
      will should need needs require requires before pre preop preoperative preoperatively postponed deferred cancelled
      consider recommended advised tomorrow declined refused benefit
    phrases: [due for, pre op|operative, should (be) considered]
  same_side:
    words: ipsilateral ipsilaterally homolateral homolaterally
    phrases: [(on) the same side, (on) that|this side]
  other_side:
    words: contralateral contralaterally
    phrases: [(on) the other|opposite side, the other|opposite lung|hemithorax]
  # Between two sides.
  greater:
    words: ">"
    phrases: [greater|more|worse|larger|bigger|smaller|less (so) than, than]
  # What follows it is not denied.
  exception:
    words: except besides barring unlike
    phrases: [except for, apart|aside from, other than, with the exception of, save for, in addition to]
  yes:
    words: yes y pos positive
  # "No new" or "no other" one of these leaves the old ones.
  lasting:
    words: fracture lesion metastasis metastases metastatic deposit site nodule mass nodularity
    phrases: [metastatic disease]
  # Needs no subject.
  unchanged:
    phrases: [without change, nothing (else) has changed, no change|difference, status quo,
      appearances|findings are the same (as), appearance|picture is the same (as),
      no remarkable|great|notable|essential|major|important change|difference|modification|variation,
      image|picture is as before|previously, no (significant) dynamics (of) (change), little change,
      no (substantial) differentiation]
  # How a finding has changed.
  new:
    words: new newly developed development reaccumulated reaccumulation recurred developing
    phrases: [not (previously) seen|present|visible|evident|identified previously|before,
      not previously seen|present|visible|evident|identified|noted,
      not seen|present|visible|evident|identified on|in (the) prior|previous|earlier, has|have appeared,
      (interval) placement|insertion of, has|have been placed|inserted, has|have been implanted,
      newly appeared|added|developed|inserted, of new|recent appearance, has|have been added]
  larger:
    words: >
      larger bigger increased increase increases increasing enlarging grown growing growth grew worse worsened worsening
      progressed progressing progression progressive expanding doubled deteriorated deterioration denser progredient
      enlarged enlargement widened wider deeper worsens extended coalesced spread aggravation majoration increasingly
      aggravated
    phrases: [more prominent|conspicuous|extensive|pronounced|confluent|numerous|dense, up from,
      larger|worse|bigger than, gone up, worse|larger|bigger than yesterday|before|previously,
      unfavorable|unfavourable evolution, clear deterioration|progression, is|are|appears|appear denser,
      has|have increased in size]
  smaller:
    words: >
      smaller decreased decrease decreases decreasing reduced reduction diminished diminishing improved improving
      improvement better resolving regressed regressing regression shrunk shrinking receding receded subsiding lessened
      regredient regressive improves clearer fainter less regress thinner
    phrases: [less prominent|conspicuous|extensive|pronounced|confluent|numerous|dense,
      almost|nearly|near|not (yet) (been) complete|completely|total|totally|full|fully|entirely
      regressed|regression|reabsorbed|resorbed|resorption|reabsorption|drained|evacuated|resolved|resolution|cleared,
      partial|partially|partly|incomplete|incompletely|almost|nearly|near|largely|mostly (interval)
      resolved|resolution|cleared|clearing|clearance|reabsorbed|resorbed|drained|evacuated|subsided (of),
      some|slight|slightly|somewhat|substantially (interval)
      resolved|resolution|cleared|clearing|clearance|reabsorbed|resorbed|drained|evacuated|subsided,
      almost|nearly|partially|partly|largely|mostly|somewhat|not (been) abated|dissipated|evacuated,
      almost|nearly|near complete|completely|total|totally|full|fully|entirely
      drainage|evacuation|absorption|absorbed|disappearance|disappeared|gone|removal|receded|abated|subsided|settled,
      partially|partly|largely|mostly|almost|nearly|not (yet) settled, all but resolved|gone|cleared|disappeared,
      cleared|resolved considerably|partially|partly|slightly|somewhat, considerably cleared|resolved,
      down from, smaller|less than, ", but not completely|entirely|fully",
      "almost|nearly|largely (,) but not (completely|entirely) (,) resolved|cleared", gone down,
      better|smaller than yesterday|before|previously, nearly|almost|mostly|largely gone|disappeared, gone back,
      favorable|favourable evolution, clear|marked|significant improvement|regression]
  stable:
    words: >
      stable unchanged stability similar persistent persisting redemonstrated redemonstration constant unaltered static
      longstanding persists persist unvaried stationary unmodified superimposable superposable identical idem
      persistence comparable
    phrases: [as before|previously, match|matches those|that of, long standing, not (significantly|substantially|appreciably) changed,
      nothing has changed, again seen|noted|demonstrated|identified|present|visualized,
      (the) same as (before|previously), without variation|modification, as yesterday|formerly, status idem,
      no modification|variation, as it was|were, not (appreciably|significantly) different]
  resolved:
    words: >
      resolved resolution cleared disappeared disappearance gone vanished removed removal extubated extubation
      discontinued reabsorbed resorbed subsided explanted evacuated abated eliminated dissipated dissolved settled
      remitted involuted eradicated
    phrases: [no longer, taken|pulled out, has|have been withdrawn|pulled,
      complete|completely|total|totally|full|fully|entirely (interval)
      regressed|regression|resorption|reabsorption|absorbed|absorption|receded|abated,
      complete|completely|total|totally|full|fully|entirely (interval) drained|drainage|evacuated|evacuation,
      regressed|absorbed|drained|evacuated|receded completely|totally|fully|entirely, dried up, went|melted away,
      cleared up, drained to dryness,
      complete|full (radiographic|radiological) recovery|remission|involution|clearance (from|of),
      completely|fully aspirated|tapped|recovered,
      no longer seen|identified|present|visualized|visible|evident|appreciated|apparent|demonstrated|noted,
      no longer in place|situ, recovery from, nothing (is) remains|left of, clearing|clearance of,
      has|have been absorbed]
  hedge:
    phrases: ["(,) (but|though|although|yet) not diagnostic|definitive|conclusive|specific|pathognomonic|typical
      (of|for) (,)",
      should|must (be) considered|excluded, needs|need|remains to be excluded, less likely,
      but not definitely|certainly|necessarily, (the) leading|main|best possibility|consideration|explanation,
      most likely explanation|cause|diagnosis, without establishing|proving|confirming,
      (but) (fall|falls) short of establishing|proving|confirming,
      the primary|leading|main|chief concern, the alternative, need|needs to be ruled out, must be ruled out,
      may|might|can|could|would look the same|similar]
  suggestion:
    words: suggestive evoking evokes include includes
    phrases: [speaks|speak for, orient|orients toward|towards, worrying|worrisome|concerning for|of,
      point|points|pointing to|toward|towards, hint|hints at]
  hedge not_excluded:
    phrases: ["not excluded :"]
  hypothetical referral:
    phrases: ["not assessed :"]
  # Before a side, says that it has more of a bilateral finding.
  greatest:
    words: larger worse greater greatest predominantly predominant mainly mostly densest
    phrases: [most|more marked|pronounced|prominent|evident|conspicuous|confluent|severe|extensive]
  # Says too little of a place to be missed.
  direction:
    words: >
      anterior posterior lateral medial superior inferior upper lower mid middle central peripheral proximal distal
      anteriorly posteriorly laterally medially superiorly inferiorly centrally peripherally posterolateral
      anterolateral posterolaterally anterolaterally posteromedial structure region portion part aspect segment field
      zone space side level border margin angle tissue wall thorax thoracic intrathoracic hemithorax hemithoraces
      pulmonary parenchyma parenchymal dependent airspace alveolar subpleural body shaft bony osseous periphery half
      third lobe main cardiopulmonary inner outer vessel bronchovascular thirds sides distally proximally dorsally
      ventrally basally subpleurally intrapulmonary section parietal
    phrases: [lateral|posterior|anterior|upper|lower|middle|axillary|medial part|portion|third|half]
  # Grades a doubt. Any other is possible.
  probable:
    words: probable probably likely favored favor favoring presumed presumably presumptive
    phrases: [(the) leading|main|best possibility|consideration|explanation]
  suspected:
    words: suspected suspect
    phrases: [suspicious for|of, concerning|worrisome for, concern|suspicion for|of,
      raise|raises|raising (the) concern|suspicion, worrying for|of]
  questionable:
    words: "questionable questioned questionably equivocal query queried doubt doubtful ?"
    phrases: [question (of), equivocal|indeterminate for, less likely]
  doubt:
    words: questionably dd
  doubt questionable tangling:
    phrases: [(is|are) too dense|round|discrete to|for]
  hedge tangling:
    phrases: [may|might|could be hidden|obscured|masked]
  doubt differential:
    phrases: [differential (diagnosis|diagnoses|consideration|considerations) include|includes|is,
      considerations|possibilities include, d/d (includes), ddx, one|another explanation|possibility would|could|is,
      differential (diagnosis) for]
  # After a denial or a word of `inability`, makes a doubt: "does not permit exclusion of".
  exclusion:
    words: exclude excludes excluded excluding exclusion discount discounted dismiss dismissed discard discarded
    phrases: [rule|rules|ruled|ruling out, to exclude|discount, to rule out]
  inability:
    words: >
      cannot impossible difficult hard unable preclude precludes precluding prevent prevents preventing insufficient
      inadequate limits limiting hinders hampers challenging
  hypothetical:
    words: mimic mimics mimicking simulate simulates simulating imitates imitating
    phrases: [false impression of, spurious]
  planned verb:
    phrases: [is|are to be]
  # Of anatomy, says that it lies where it should.
  settled:
    phrases: [in place]
  # An object may also overlie these.
  covered:
    words: lung heart mediastinum abdomen apex base
  # With a `condition`, makes advice that leaves room to reassure.
  optional:
    words: >
      concern concerned suspicion persists persist persistent continued desired indicated warranted needed necessary
      clinical symptom pain continue continues
    phrases: [as (clinically) indicated|needed|warranted]
  # Names the study, and not the anatomy.
  study:
    words: chest thorax exam examination
    phrases: [chest radiograph|film, chest x ray, compared to|with]
  # Stands for a word that de-identification removed.
  gap:
    words: xxxx
  # Says that a finding hides an outline, or leaves a part alone.
  effacing:
    words: >
      obscured obscuring obscures obscuration silhouetting silhouetted effaced effacement loss lost indistinct blurred
      blurring sparing spared indistinctness
  # What follows it is a finding's neighbour, and not its place.
  relation:
    words: >
      between beneath below above beside near abutting abuts obscuring obscures silhouetting from into toward towards
      behind under displacing against spares sparing
    phrases: [adjacent|next|lateral|medial|superior|inferior|anterior|posterior to, at the level of]
  told:
    words: notified informed told paged contacted called telephoned phoned
  conclusion:
    phrases: [those|typical|evocative of, referable|attributed|attributable to, in relation to|with,
      correspond|corresponds to, in favour|favor of, in accord with, accord|accords with, belonging to,
      to be referred to, translating, expression of, in the sense of, testifying to, relate|relates to,
      in connection with, as in, to be assigned to, shown|proved|proven to,
      correspond|corresponds exactly to]
  # Stands for the last finding that was named.
  proform:
    words: one
  absence:
    phrases: [not there, has|have been absorbed]
  # A line is no pneumothorax if these run on beyond it.
  markings:
    phrases: [(lung|pulmonary|vascular) marking|vessel|pattern]
  # A finding's fields have no place for what these say.
  tangling:
    words: percent % confirmed rapid rapidly respectively reaccumulated reaccumulation recurred clamped
    phrases: [the former|latter|largest|biggest, too large|dense|big|small to, at least, two|one of two|three|four,
      below|beyond the resolution of, so has|have, the same is true of|for,
      ascending|descending (thoracic) aorta]
  # What follows it says nothing without it.
  conceding:
    phrases: [allowing|accounting for, taking into account, in view of, in the setting|context|presence of]
  # Gives a cause, which may be no name for what is seen.
  causal:
    phrases: [due|secondary|related|attributable|attributed|owing to, caused by, on account of, as a result of]
  # Lies within another finding, so a place after it may be of both.
  contents:
    phrases: [(air|gas) fluid level, air bronchogram]
  xray:
    phrases: [x ray, chest x ray]
  # An outline may be `hidden` by a `cover` that is no finding.
  hidden:
    words: obscured hidden masked covered overlapped superimposed
  cover:
    phrases: [soft tissue|part]
  # These may also lie over any part, where "soft tissue" may mean a mass.
  cover overlay:
    words: chin breast scapula scapulae arm arms clothing
    phrases: [breast shadow|tissue]
  not_seen:
    phrases: [not (well) seen|identified|present|visualized|visible|evident|shown|appreciated|appreciable,
      not (well) demonstrated|detected|noted|apparent|observed|found|there]
  # Before a finding with no side, puts it on the side of what went before.
  pointing:
    words: this these them it
  # Speaks of only some of them, so the rest are still there.
  partitive:
    words: mostly nearly almost largely partly
    phrases: [one|two|three|some|most|several|many|much|little|part|half of (the), one|two of two|three|four,
      elsewhere it|they, not all (of) (the), in part, to some|an extent|degree]
  # After "cannot", casts doubt on a denial that follows.
  sure:
    words: say state confirm tell guarantee assert conclude
  # After a disease, gives the reason for the study.
  following:
    words: surveillance staging restaging
  # Is still there, and no more than that.
  persistence stable:
    phrases: [not (yet) (been) resolved|cleared|reabsorbed|resorbed|subsided, non resolving, nonresolving, not altered,
      still there, failure|lack|absence of resolution|clearing|clearance, delayed|slow resolution|clearing|clearance,
      far from resolved|cleared, yet|failed|fails to resolve|clear, no less]

# A word that is listed nowhere has one of these kinds if it is made of one piece from each line. ".+" is any letters.
forms:
  abnormal:
    - .+
    - osis oses itis oma omas pathy megaly cele celes ectasis ectasia lysis iasis plasia trophy rrhage listhesis thorax
  structure:
    - antero postero dorso ventro latero medio supero infero baso apico para peri sub supra infra retro juxta intra
      inter pre cardio costo cervico thoraco pleuro broncho hilo hilio aorto alveolo sterno bi
    - lateral medial basal basilar apical anterior posterior superior inferior dorsal cardiac cardial hilar mediastinal
      diaphragmatic phrenic pleural pulmonary costal clavicular scapular sternal vertebral aortic tracheal bronchial
      vascular thoracic parenchymal lobar cervical abdominal
    - ly ally (?:)
  filler:
    - .+
    - ologically ographically ometrically metrically

# These words are good news, or a suggestion, only of some things: an expanded rib is not an expanded lung.
subjects:
  - words: >
      aerated inflated expanded ventilated inflate inflates pneumatized deflate
    of: >
      lung lobe parenchyma pulmonary field zone apex apices base lingula chest thorax hemithorax hemithoraces sinus
      sinuses mastoid airway trachea tracheal bronchus bronchi angle recess pleura sac allograft summit
  - words: sharp sharply crisp distinct defined delineated outlined demarcated marginated delimited contoured
    of: >
      angle sulcus sulci recess sinus sinuses costophrenic cp xxxx diaphragm hemidiaphragm diaphragmatic dome cupola
      contour border margin outline silhouette interface hila hilum hilar root vessel vasculature vascularity vascular
      marking aorta aortic heart cardiac mediastinum mediastinal cardiomediastinal cortex cortices cortical stripe
      trachea carina airway bone rib pleural fissure tissue joint sac cpa pleurodiaphragmatic cupolae
      gutter knob cupula
  - words: smooth smoothly
    of: >
      diaphragm hemidiaphragm diaphragmatic dome cupola contour border margin outline silhouette surface hila hilum
      hilar aorta aortic heart cardiac mediastinal cortex cortices cortical stripe trachea airway wall rib pleura
      pleural pleurae angle vessel cupolae
  - words: free open dry patent permeable pervious unobstructed
    of: >
      angle sulcus sulci recess sinus sinuses costophrenic space pleura pleural pleurae cavity lung field apex apices
      base airway trachea tracheal bronchus bronchi bronchial tracheobronchial hila hilum artery vein vessel canal
      foramen foramina cistern window diaphragm sac cpa apical parenchyma gutter dome cupola side halves column one
  - {words: translucent transradiant radiolucent transparent, of: lungs fields hemithoraces sinuses parenchyma}
  - {words: delicate, of: hila hili hilum pattern marking}
  - {words: net, of: contour border margin}
  - {words: virtual, of: pleural}
  - {words: midline, of: trachea tracheal mediastinum mediastinal heart airway tube tracheostomy structure
    cardiomediastinal cannula wire column}
  - {words: pointed, of: angle}
  - {words: acute, of: angle sulcus sulci recess sinus sinuses sac}
  - {words: sided, of: arch stomach bubble}
  - {words: domed arched vaulted convex, of: diaphragm hemidiaphragm dome cupola}
  - {words: unfolded, of: lung sinus sinuses recess}
  - {words: continuous, of: cortex cortices rib lead}
  - {words: increased, of: heart cardiac cardiomediastinal cardiothoracic ctr marking}
  - {words: straight, of: spine trachea}
  - {words: include includes, of: differential consideration possibilities cause etiologies diagnoses}
  - {words: kept, of: angle sinus sinuses}
  - {words: empty, of: lungs pleural pleura pleurae recess sinus sinuses angle}
  - {words: homogeneous homogeneously uniform uniformly,
    of: lung field parenchyma aeration bone mineralization liver tissue transparency}
  - {words: thin, of: stripe fissure reflection pleura pleural mediastinum}
  - {words: concave, of: window aortopulmonary hila hilum hilar}
  - {words: benign, of: abdomen abdominal}
  - {words: central median, of: trachea mediastinum tracheal airway}
  - {words: fine, of: heart lungs hila bones mediastinum pleura}

numbers: {1: one first, 2: two second, 3: three third, 4: four fourth, 5: five fifth, 6: six sixth, 7: seven seventh,
  8: eight eighth, 9: nine ninth, 10: ten tenth, 11: eleven eleventh, 12: twelve twelfth, 13: thirteen, 14: fourteen,
  15: fifteen, 16: sixteen, 17: seventeen, 18: eighteen, 19: nineteen, 20: twenty, 30: thirty, 40: forty, 50: fifty,
  60: sixty, 70: seventy, 80: eighty, 90: ninety}
