# Words that name nobody, beside the lexicon's and English function words. Where reports have no patient ids, only
# these can enter a saved vocabulary. Leave out any word that is also a common name. Model-written.
chest: >
  abdomen abdominal abnormal abnormalities abnormality above abscess absent abuse accentuated acromioclavicular active
  acute addition additional adenopathy adjacent aerated aeration after again age ago aicd air airspace airway airways
  alignment all alleged allergic allogeneic along also altered although alveolar amount an and anesthesia aneurysm angle
  ankle another anterior any aorta aortic ap apex apical apices apparent appear appearance appearing appears appreciated
  appropriate approximately are area areas arm arterial arteries artery arthritic arthritis artifact as ascending aspect
  aspiration assault associated asthma asymmetric at atelectasis atelectatic atherosclerosis atherosclerotic atrial
  atrium attenuation atypical available axilla axillary azygos back bandlike bariatric base bases basilar be been before
  below better between biapical bibasilar bilateral bilaterally bladder bleed blood blunted blunting bmt bodies body
  bone bones bony borderline both bowel brain breast breath breathing bronchiectasis bronchitis bronchovascular bulla
  bullae bullet but by bypass ca cabg calcific calcification calcifications calcified caliber cancer cannot carcinoma
  cardia cardiac cardio cardiomediastinal cardiomediastinum cardiomegaly cardiophrenic cardiopulmonary carina catheter
  causing caval cavitary cavoatrial cell central centrally cervical change changes characterization chest chf chills
  choking cholecystectomy chronic chronically cigarette clavicle clear clinical clinically clips cm coarse coarsened
  collapse collection collections collision colon colonic compared comparison compartment compatible complaining
  complaints complication compression concern concerning configuration confluent confusion congestion congestive
  consider considering consistent consists consolidating consolidation consolidations continued contour contours
  contrast convincing copd coronary correlate correlation corresponding cortical corticated costochondral costophrenic
  coughing could courses cp crackles critical crowding ct curvature curvilinear cxr cyst cystic days decreased
  decreasing decubitus dedicated defibrillator defined definite definitely deformities deformity degenerative
  demineralization demonstrate demonstrated demonstrates dense densities density descending described destruction
  destructive developed developing development deviation device devices dextro dextrocurvature dextroscoliosis diabetes
  diagnosis diameter diaphragm diaphragms diarrhea differences differential difficulty diffuse diffusely dilated
  diminished disc discrete discussed disease dish dislocation dislocations displaced displacement distal dizziness
  document documented does dual due dyspnea early ectasia ectatic edema effusion effusions elevated elevation emphysema
  emphysematous end endplate engorged engorgement enlarged enlargement ensure enteric epicardial episode esophageal
  etiology etoh evaluate evaluated evaluation eventration evidence exacerbation exaggerated exam examination exams
  exclude excluded exertion expanded expected exposure extensive external extremity facility factors failure falling fat
  fatigue favored features female few fibronodular fibrosis fibrotic fifth film films finding findings first fissural
  fissure fixation flattened flattening flowing fluid focal focus follow following followup for foreign formation fourth
  fracture fractures fragment free frequent from frontal fullness further fusion generalized generator given glenoid
  graft granuloma granulomas granulomatous greater greatest grossly gunshot habitus has have having head headache healed
  healing heart helpful hemidiaphragm hemidiaphragms hemithorax hemoptysis hernia hiatal high hilar hilum hip
  histoplasmosis history hiv hours however htn humeral humerus hx hyperexpanded hyperexpansion hyperinflated
  hyperinflation hyperlucency hyperlucent hypertension hypoinflated hypoinflation hypoventilation hypoxia icd identified
  if ij ill images imaging implant implantation improved improvement in incidental incidentally include includes
  including incompletely increase increased increasing indeterminate indicate indicated indication infection infectious
  inferior infiltrate infiltrates inflammatory inflated infrahilar inhalation injury inspiration inspiratory intact
  intermittent intermittently internal interstitial interval intraperitoneal intrathoracic involving irregular
  irregularities irregularity is it its joint joints jugular junction kidney knee known kyphosis kyphotic lab large last
  lateral leads left leg lesion lesions less leukemia leukocytosis level levels levocurvature levoscoliosis lightheaded
  lightheadedness like limit limited limits line lines lingula lingular lobar lobe lobectomy lobes located location
  loculated loops lordotic loss low lower lucency lucent lumbar lumen lung lungs lymph lymphadenopathy lymphoma male
  malignancy malignant marginal marked markers markings marrow mask mass masses mastectomy material may measures
  measuring medial mediastinal mediastinum medical medication melanoma mental metastasis metastatic mid middle midline
  midlung midthoracic mild mildly minimal mm moderate moderately modify monitor month months morbid more most motion
  multilevel multiple mva mvc myeloma narrowing nausea near neck negative neoplasm nipple no node nodular nodule nodules
  non noncalcified nonproductive nonsmoker nonspecific normal normally not note noted notification now numbness numerous
  obesity oblique obliquely obscuration obscure obscured obscures obstruction obstructive obtained obvious occasional of
  old on one only onset op opacification opacities opacity or oriented osseous osseus osteopenia osteopenic osteophyte
  osteophytes other otherwise out outside ovarian over overall overlap overlapping overlie overlies overlying overt
  oxygen pa pacemaker pacing pads pain palpitations paratracheal parenchyma parenchymal partial partially partly passed
  patchy patient pattern pectus pelvis performed perhaps pericardial perihilar peripheral persistent physical picc
  placed placement platelike please pleura pleural pleuritic pneumonia pneumoperitoneum pneumothoraces pneumothorax
  position positional positioning positive possible possibly post posterior posteriorly posterolateral postop
  postoperative postsurgical posttraumatic ppd pre predominantly pregnancy pregnant preop preoperative present presents
  pressure prev previous previously primary prior probable probably procedure process production productive projected
  projecting projection projects prominence prominent prostate prostheses prosthetic proximal pt pulmonary quadrant
  question questionable radiating radiograph radiographic radiographs radiopaque rales reaction reactive recent recess
  recommend recommended redemonstrated redemonstration reflect region regions related relative relatively remain
  remainder remains remote removal removed renal repair replacement reported represent representing represents resection
  residual residuals resolution resolved result retraction retrocardiac retrosternal reveal reveals rib ribs right
  rightward rotated rotation round rounded routine rt rule sarcoidosis sarcoma saturation scan scapular scar scarring
  scattered scheduled sclerosis sclerotic scoliosis scoliotic screening secondary see seen segment seizure senescent
  septal sequela sequelae series setting several severe shadows shape she shielded shift shortness should shoulder show
  shows shunt side sided significant significantly silhouette silhouettes similar since single size sized skeletal skin
  slight slightly small smaller smoking sob soft some somewhat sore sounds space spaces specifically spinal spine
  spondylosis spurring sputum stab stability stable stage starting states status stent stents sternotomy stomach streaky
  stripe structures studies study subcarinal subclavian subcutaneous subdiaphragmatic subsegmental subtle suggest
  suggesting suggestive suggests sulci sulcus superimposed superior support suprahilar surgery surgical suspected
  suspicious suture sutures svc sweats symmetric symptoms syncopal syncope syndrome tachycardia tb technical technically
  technique tenderness terminating test testicular testis than that the there these thickening thin third this thoracic
  thoracolumbar thoracotomy thorax three throat through throughout thyroid tightness tingling tip tips tissue tissues to
  tobacco today top tortuosity tortuous total trachea tracheal tracheostomy transplant transverse trapping treatment
  tube tuberculosis tuberculous tubing tumor tunneled two typical unable uncertain unchanged under underlying unfolded
  unfolding unremarkable up upper use useful vague valve vascular vascularity vasculature vehicle vein venous ventricle
  ventricular versus vertebra vertebrae vertebral very view views visible visualized volume volumes vomiting wall
  warranted was weakness wedge wedging weeks well were wheeze wheezing which who whose widening with within without
  woman workup worse worsening would wound year years yesterday yrs zone
reporting: >
  advise advised agree assess assessment attention communicated conclusion confirm confirmed consultation detail
  detected diagnostic enhanced equivocal essentially evident examined favor favour impression inconclusive
  interpretation limitation observed opinion outlined pathology presumed protocol recommendation reference referral
  repeat report review satisfactory significance specialist suboptimal summary surveillance urgent visualised
anatomy: >
  acetabular acetabulum adnexa adnexal adrenal annular annulus appendix articular biceps biliary brainstem bursa bursal
  calcaneus calvarium canal capsule carotid carpal cartilage cecum cerebellar cerebellum cerebral cervix cistern
  collateral condyle cord cortex cranial cruciate cuff disk duct duodenum elbow endometrial endometrium epidural
  esophagus facet femoral femur fibula foot foramen foramina foraminal fossa gallbladder gastric gland hepatic ileum
  iliac infraspinatus intestinal intracranial intrahepatic labral labrum ligament ligamentous liver lumbosacral mandible
  mastoid maxillary meniscal menisci meniscus mesenteric mesentery metacarpal metatarsal mitral mucosal muscle
  myocardial myocardium nerve neural occipital orbit ovaries ovary pancreas pancreatic paranasal parietal parotid
  patella patellar pelvic peritoneal peritoneum periventricular pituitary popliteal portal quadriceps radial radius
  rectal rectum retroperitoneal rotator sacral sacroiliac sacrum scrotum sigmoid sinus sinuses skull spleen splenic
  subarachnoid subdural subscapularis supraspinatus synovial talus temporal tendon thecal tibia tibial tricuspid ulna
  ulnar ureter ureteral urinary uterine uterus vessel wrist
disease: >
  adenoma appendicitis arthropathy ascites atrophic atrophy benign bulge bulging bursitis calculi calculus cholecystitis
  cholelithiasis chondromalacia cirrhosis colitis constipation contusion defect degeneration desiccation dilatation
  dilation dissection diverticulitis diverticulosis embolism embolus encephalomalacia erosion extrusion fibroid
  gallstone haemorrhage hematoma hemorrhage herniation hydrocephalus hydronephrosis hypertrophy ileus impingement
  infarct infarction inflammation insufficiency ischemia ischemic laceration lipoma metastases necrosis nephrolithiasis
  occlusion oedema osteoarthritis osteomyelitis pancreatitis perforation polyp protrusion regurgitation rupture
  sinusitis splenomegaly spondylolisthesis sprain steatosis stenosis strain subluxation swelling tear tendinopathy
  tendinosis thrombosis thrombus torn trauma tumour
technique: >
  angiogram angiography axial coronal diffusion doppler echogenic echogenicity ejection enhancement enhancing
  fluoroscopy fraction gadolinium heterogeneous homogeneous hyperdense hyperintense hypodense hypoechoic hypointense
  intensity intravenous mammogram mri noncontrast perfusion sagittal sequence signal sonographic stress tomography
  tracer ultrasound unenhanced uptake weighted
indications: >
  accident admission anemia angles apnea arrest baseline biopsy check chemotherapy clearance cold cough crest dialysis
  discomfort distress dyspnoea emergency extubation fall febrile fever field fields flu haemoptysis hypotension
  influenza insertion intubated intubation malaise nocturnal operative orthopnea sepsis septic shock smoker sternal
  stroke sweat symptom tachypnea unwell weight
